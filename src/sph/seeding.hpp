#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/parallel/communicator.hpp"
#include "meniscus/particles/particle_view.hpp"

namespace meniscus::sph {

/// This rank's even share of the initial liquid: particles near the centres of cells, as many for each shape as its
/// volume outside the solids holds. Collective.
std::vector<Particle> seed_particles(const Case& setup, const std::vector<RigidBody>& bodies,
                                     const Communicator& ranks);

}  // namespace meniscus::sph
