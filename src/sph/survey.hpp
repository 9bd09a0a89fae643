#pragma once

#include "flow/flow.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::sph {

/// The liquid as a whole, in SI. All is zero if there is none.
struct Survey {
  double volume = 0.0;
  double kinetic_energy = 0.0;
  double max_speed = 0.0;
  Vec3 centre = Vec3::Zero();
  Bounds extent = {Vec3::Zero(), Vec3::Zero()};  ///< with the particles as cubes
  double head = 0.0;                             ///< m^2/s^2: the greatest range of gravity's potential over that box
};

/// Collective.
Survey survey(const Flow& flow, const Case& setup);

}  // namespace meniscus::sph
