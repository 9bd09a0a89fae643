#pragma once

#include <functional>
#include <vector>

#include "meniscus/geometry/shape.hpp"

namespace meniscus::sph {

/// What a solid adds to a liquid particle's sums. Its boundary particles b have volumes V and normals n.
struct BoundaryDensity {
  double value = 0.0;                     ///< psi = sum V W, a share of the rest density
  Vec3 gradient = Vec3::Zero();           ///< sum V grad W
  Mat3 normal_moment = Mat3::Zero();      ///< B_n = -sum V (grad W . n) (x_ib . n) n n^T
  Mat3 tangential_moment = Mat3::Zero();  ///< B_t = sum V W (I - n n^T)

  BoundaryDensity rotated(const Mat3& rotation) const;
};

/// One layer of boundary particles under a solid's surface (Akinci et al. 2012). Lengths are in spacings.
/// A liquid particle sees only those that face it, so a thin plate is a whole wall from either side.
class BoundaryLayer {
 public:
  /// At this depth, the layer stands in for the lattice of liquid that the solid replaces.
  static constexpr double depth = 0.5;
  /// The particles lie about this far apart: close enough for the liquid to slide over them smoothly.
  static constexpr double pitch = 2.0 / 3.0;

  /// A patch of the surface, and the boundary particle under it.
  struct Point {
    Vec3 position;
    double volume;
    Vec3 normal;  ///< out of the solid
    Vec3 centre;  ///< of the patch
    double area;  ///< seen along the normal, so that the patches of a closed surface add up to nothing
  };

  using TriangleVisitor = std::function<void(const Vec3&, const Vec3&, const Vec3&)>;
  /// Calls its argument on each triangle of a surface, with the corners anticlockwise from outside.
  using Triangles = std::function<void(const TriangleVisitor&)>;
  using NearestPlace = std::function<Nearest(const Vec3&)>;

  BoundaryLayer() = default;
  /// The triangles say roughly where the surface is, and `nearest` exactly. They may be buried, or overlap.
  BoundaryLayer(const Triangles& triangles, const NearestPlace& nearest);
  /// In the shape's frame, with a `spacing` in m.
  BoundaryLayer(const Shape& shape, double spacing);

  const std::vector<Point>& points() const { return points_; }
  BoundaryDensity density_at(const Vec3& position) const;
  /// The same sums in closed form for a flat solid, at a distance from its surface.
  static BoundaryDensity flat_density(double distance, const Vec3& normal);

 private:
  void sort_into_columns();
  void thin_out_overlaps();
  int column_along(int axis, double x) const;
  /// Calls visit(point, offset) for those that the kernel reaches.
  template <class Visit>
  void for_each_near(const Vec3& position, const Visit& visit) const;

  std::vector<Point> points_;  ///< by column, then by height
  std::array<int, 2> first_column_ = {0, 0};
  std::array<int, 2> columns_ = {0, 0};
  std::vector<int> starts_;
};

}  // namespace meniscus::sph
