#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus {

/// The target length of the surface's edges far from bodies.
inline double open_edge_length(const Case& setup) { return setup.domain.spacing / setup.membrane.refinement; }
/// Their target length on a body.
double edge_length_on(const Shape& shape, const Case& setup);

/// The tank and the bodies as the surface meets them. It follows `bodies` as they move.
class Solids : public Surroundings {
 public:
  Solids(const Case& setup, const std::vector<RigidBody>& bodies);

  Nearest nearest(int solid, const Vec3& point) const override;
  void place(Vertex& vertex, const Contact& contact) const override;

  /// How much of the way from one point on a solid to another a contact line may slide at once: all of it, unless the
  /// solid turns sharply on the way. A line must land on an edge to be held by it.
  double slide_share(int solid, const Vec3& from, const Vec3& to) const;
  /// In radians, at a point on the solid.
  double contact_angle(int solid, const Vec3& point, double time) const;

 private:
  Vec3 projected(Vec3 point, const Contact& contact) const;

  const Case& setup_;
  const std::vector<RigidBody>& bodies_;
  Bounds tank_;
  std::vector<double> edge_lengths_;
};

}  // namespace meniscus
