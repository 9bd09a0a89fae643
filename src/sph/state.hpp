#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/io/state.hpp"
#include "meniscus/particles/particle_view.hpp"

namespace meniscus::sph {

/// A nozzle's account, in particles.
struct Feed {
  double backlog = 0.0;    ///< that are due, and have not yet come
  std::int64_t count = 0;  ///< that have come
};

/// All that a checkpoint holds beside the particles. Everything else follows from it.
struct State {
  /// As at time 0.
  State(const Case& setup, std::vector<RigidBody> solids);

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

// These are collective.
void save_state(const State& state, std::span<const Particle> particles, StateWriter& writer);
State load_state(const StateReader& reader, const Case& setup);
/// This rank's share, which may lie anywhere.
std::vector<Particle> load_particles(const StateReader& reader);

}  // namespace meniscus::sph
