#pragma once

#include <map>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/model/cavities.hpp"

namespace meniscus {

/// The sealed cavities of a case's bodies, which the initial liquid stays out of. A vessel is the exception: a body
/// with an initial shape that lies within its bounds and has its centre in a cavity.
class DryCavities {
 public:
  /// Throws InputError if liquid from outside reaches a vessel.
  DryCavities(const Case& setup, const std::vector<RigidBody>& bodies);

  /// The point is in the tank's frame. One in a wall goes with the nearer side of it.
  bool contain(int body, const Vec3& point) const {
    return of_body_[body] != nullptr && of_body_[body]->contain(bodies_[body].to_body(point));
  }

 private:
  const std::vector<RigidBody>& bodies_;
  std::map<const Shape*, Cavities> of_shape_;
  std::vector<const Cavities*> of_body_;  ///< null if it has none that stay dry
};

}  // namespace meniscus
