#pragma once

#include <vector>

#include "motion.hpp"
#include "units.hpp"

namespace meniscus::sph {

/// As the case gives them, moved clear of each other and of the tank.
std::vector<RigidBody> initial_bodies(const Case& setup);

/// With their locked components at the mean of what the case gives between two times.
std::vector<RigidBody> driven(const Case& setup, std::vector<RigidBody> bodies, double from, double to);

/// The bodies' part of one step.
class BodyStep {
 public:
  BodyStep(const Case& setup, std::vector<RigidBody> bodies, double time, const Units& units);

  /// What each would do with no force on it.
  std::vector<BodyMotion> coasting() const;
  /// Adds their weights, given forces and springs, and the pushes that they are expected to get from other solids.
  void add_forces(std::vector<BodyMotion>& motions) const;
  /// Swaps the expected pushes for those that the finished motion needs.
  void collide(std::vector<BodyMotion>& motions) const;
  /// The bodies at the end of the step. Throws StepError.
  std::vector<RigidBody> moved(const std::vector<BodyMotion>& motions) const;

 private:
  /// What collisions add to these displacements.
  std::vector<Vec6> pushes_against(const std::vector<Vec6>& displacements) const;

  const Case& setup_;
  std::vector<RigidBody> bodies_;
  Units units_;
  // Displacements, in the step's units.
  std::vector<Vec6> forced_;
  std::vector<Vec6> expected_pushes_;
};

}  // namespace meniscus::sph
