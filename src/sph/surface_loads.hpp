#pragma once

#include <vector>

#include "gradients.hpp"

namespace meniscus::sph {

struct PressureField {
  const float* pressures;  ///< by slot, with the ghosts
  const Gradients& gradients;
  double unit;  ///< of the pressure that is wanted
};

/// The force and torque of a pressure on each body, in spacings:  -sum A_b n_b p_b  over its true surface. A patch's
/// pressure p_b is the mean of what the particles in front of it extrapolate, so a thin body gets its own buoyancy and
/// not that of the room that the particles leave it. Collective.
std::vector<Vec6> surface_loads(const Domain& domain, const std::vector<RigidBody>& bodies, const Neighbourhood& near,
                                const PressureField& field);

}  // namespace meniscus::sph
