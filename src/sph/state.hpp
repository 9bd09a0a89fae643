#pragma once

#include <cstdint>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/io/state.hpp"
#include "meniscus/particles/particle_set.hpp"

namespace meniscus::sph {

/// A nozzle's account, in particles.
struct Feed {
  double backlog = 0.0;    ///< that are due, and have not yet come
  std::int64_t count = 0;  ///< that have come
};

/// All that a checkpoint holds. Everything else follows from it.
struct State {
  /// As at time 0.
  State(const Case& setup, ParticleSet liquid, std::vector<RigidBody> solids);

  ParticleSet particles;
  std::vector<RigidBody> bodies;
  // The pressure that the particles carry goes with these.
  Vec3 gravity;
  std::vector<Vec6> body_accelerations;  ///< of late

  std::vector<Feed> feeds;
  std::int64_t particles_added = 0;
  std::int64_t particles_removed = 0;

  double last_step = 0.0;  ///< s; 0 at the start
  int iterations = 0;      ///< of the last step's two solves
  double density_error = 0.0;
};

/// Spreads particles over the ranks, with the ghosts that the case needs. Collective.
ParticleSet distribute(std::vector<Particle> particles, const Case& setup, const Communicator& ranks);

/// Collective.
void save_state(const State& state, StateWriter& writer);
State load_state(const StateReader& reader, const Case& setup, const Communicator& ranks);

}  // namespace meniscus::sph
