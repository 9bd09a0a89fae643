#pragma once

#include <functional>
#include <vector>

#include "membrane/system/kinematics.hpp"

namespace meniscus::membrane {

/// A vertex that is on a solid which it does not wet, or may reach it within the step.
struct Stop {
  int vertex;
  SolidId solid;
  Vec3 normal;
  double gap = 0.0;
  double slack = 0.0;     ///< m/s: the closing speed with which it would just arrive
  double friction = 0.0;  ///< kg: the impulse against a unit speed along the normal, while the solid does not hold it

  // Set by Stops.
  double resistance = 0.0;  ///< kg: the order of its entry in S, were it free
  bool holds = false;
  double impulse = 0.0;  ///< on the vertex, along the normal
};

/// The solids only push: each holds a vertex for as long as the liquid presses it on, and takes the force.
class Stops {
 public:
  /// `pressing` is the force along each owned vertex's direction that the solid would have to take. `near` are the
  /// stops of vertices that touch nothing yet; those of the others are added.
  Stops(const Kinematics& kinematics, const std::vector<double>& pressing, const std::function<double(int)>& resistance,
        std::vector<Stop> near);

  /// The vertex's entry in S from its stop, if it has one.
  double penalty(int v) const;
  /// `expected` gives a vertex's expected velocity.
  void add_to(BlockSystem& system, const std::function<Vec3(int)>& expected) const;

  /// Finds each stop's impulse from a solution: a vertex's new `velocity`, and the bodies'. Lets go of those that pull,
  /// and holds those that pass into their solid, if together they matter beside the rest and beside `least`. It then
  /// returns true. Collective.
  bool revise(const std::function<Vec3(int)>& velocity, const std::vector<Vec6>& body_velocities, double least);
  /// After `revise`: adds this rank's forces on the bodies that hold vertices, and on those that carry them.
  void add_reactions(double tau, std::vector<Vec6>& wrenches) const;
  /// After `revise`: this rank's part of the power that the friction takes.
  double dissipation(double tau) const;

 private:
  /// The wrench of a unit force along a stop's normal, on a body.
  Vec6 lever(const Stop& stop, int body) const;

  const Kinematics* kinematics_;
  std::vector<Stop> stops_;  ///< in the order of their vertices
};

}  // namespace meniscus::membrane
