#pragma once

#include <vector>

#include "meniscus/core/vec.hpp"
#include "meniscus/geometry/triangle_mesh.hpp"

namespace meniscus {

/// The place on a solid's surface that is nearest to some point.
struct Nearest {
  double distance = 0.0;          ///< m, negative inside
  Vec3 point = Vec3::Zero();      ///< on the surface
  Vec3 normal = Vec3::UnitZ();    ///< unit, out of the solid
  Mat3 curvature = Mat3::Zero();  ///< 1/m; t . curvature t along a unit tangent t, positive where convex
};

/// Exact integrals over a solid.
struct MassProperties {
  double volume = 0.0;          ///< m^3
  double area = 0.0;            ///< m^2
  Mat3 inertia = Mat3::Zero();  ///< m^5: the inertia tensor about the centroid, at unit density

  /// 3 V / A in m: a sphere's radius, and 1.5 times that of a wire or the thickness of a plate.
  double feature_radius() const { return 3.0 * volume / area; }
};

struct Ball {
  Vec3 centre;
  double radius;
};

/// A rigid solid in its own frame, with its centroid at the origin.
class Shape {
 public:
  virtual ~Shape() = default;

  /// Sharp convex edges are slightly rounded here, so that the normal is continuous over the surface.
  virtual Nearest nearest(const Vec3& point) const = 0;
  /// min(nearest(point).distance, reach), which is quicker to find far from the solid.
  virtual double distance(const Vec3& point, double reach) const = 0;
  /// Whether the surface comes within `reach` of a point that is not deep inside.
  virtual bool comes_within(const Vec3& point, double reach) const { return distance(point, reach) < reach; }

  virtual const MassProperties& mass_properties() const = 0;
  /// The feature radius of the part of the solid that is nearest to `point`; it falls gradually towards a finer part.
  virtual double local_radius(const Vec3& /*point*/) const { return mass_properties().feature_radius(); }
  /// That is nowhere less than this.
  virtual double least_local_radius() const { return mass_properties().feature_radius(); }
  virtual Bounds bounds() const = 0;
  /// Balls inside the solid that touch its surface, and share its convex hull: where it can meet another solid.
  virtual const std::vector<Ball>& contact_balls() const = 0;
  /// A closed mesh of the surface, for pictures.
  virtual TriangleMesh triangulation() const = 0;
};

}  // namespace meniscus
