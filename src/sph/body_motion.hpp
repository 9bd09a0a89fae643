#pragma once

#include <vector>

#include "flow/rigid.hpp"
#include "flow/units.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::sph {

/// As the case gives them, moved clear of each other and of the tank.
std::vector<RigidBody> initial_bodies(const Case& setup);

/// With their locked components at the mean of what the case gives between two times.
std::vector<RigidBody> driven(const Case& setup, std::vector<RigidBody> bodies, double from, double to);

/// A step's units for a body, by component.
struct BodyUnits : Units {
  Vec6 displacement() const { return stacked(Vec3::Constant(length), Vec3::Ones()); }
  Vec6 velocity() const { return displacement() / time; }
  Vec6 wrench() const { return force() * stacked(Vec3::Ones(), Vec3::Constant(length)); }
};

/// The bodies' part of one step.
class BodyStep {
 public:
  BodyStep(const Case& setup, std::vector<RigidBody> bodies, double time, const BodyUnits& units);

  /// What each would do with no force on it.
  std::vector<BodyMotion> coasting() const;
  /// What their weights, given forces and springs add to that, with the pushes that they expect from other solids.
  std::vector<Six> falls() const;
  /// Swaps the expected pushes for those that the finished motion needs.
  void collide(std::vector<BodyMotion>& motions) const;
  /// The bodies at the end of the step. Throws StepError.
  std::vector<RigidBody> moved(const std::vector<BodyMotion>& motions) const;

 private:
  /// What collisions add to these displacements.
  std::vector<Vec6> pushes_against(const std::vector<Vec6>& displacements) const;

  const Case& setup_;
  std::vector<RigidBody> bodies_;
  BodyUnits units_;
  // Displacements, in the step's units.
  std::vector<Vec6> forced_;
  std::vector<Vec6> expected_pushes_;
};

}  // namespace meniscus::sph
