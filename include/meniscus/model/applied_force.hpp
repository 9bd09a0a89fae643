#pragma once

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus {

/// What acts on a body other than the liquid and the solids: its weight, and its `force`.
inline Vec6 applied_force(const Case& setup, int body, double time) {
  const Body& given = setup.bodies[body];
  const Vec3 force(given.force[0](time), given.force[1](time), given.force[2](time));
  return stacked(given.mass * setup.gravity + force, Vec3::Zero());
}

}  // namespace meniscus
