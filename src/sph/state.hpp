#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/io/state.hpp"
#include "meniscus/particles/particle_set.hpp"

namespace meniscus::sph {

/// All that a checkpoint holds. Everything else follows from it.
struct State {
  ParticleSet particles;
  std::vector<RigidBody> bodies;
  double last_step = 0.0;  ///< s; 0 at the start
  int iterations = 0;      ///< of the last density solve
  double density_error = 0.0;
};

/// Spreads particles over the ranks, with the ghosts that the case needs. Collective.
ParticleSet distribute(std::vector<Particle> particles, const Case& setup, const Communicator& ranks);

/// Collective.
void save_state(const State& state, StateWriter& writer);
State load_state(const StateReader& reader, const Case& setup, const Communicator& ranks);

}  // namespace meniscus::sph
