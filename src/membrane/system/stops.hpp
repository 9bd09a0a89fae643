#pragma once

#include <vector>

#include "membrane/system/kinematics.hpp"

namespace meniscus::membrane {

/// The vertices that press on a solid which they do not wet. The solid only pushes: it holds a vertex for as long as
/// the liquid presses it on, and takes the force.
class Stops {
 public:
  /// `pressing` is the force along each owned vertex's direction that the solid would have to take. `resistance` is
  /// the order of a free vertex's entry in S.
  Stops(const Kinematics& kinematics, const std::vector<double>& pressing, double resistance);

  /// The vertex's entry in S from its stop, if it has one.
  double penalty(int v) const;
  /// `expected` gives a vertex's expected velocity.
  void add_to(BlockSystem& system, const std::function<Vec3(int)>& expected) const;

  /// Finds each stop's impulse from a solution: a vertex's new `velocity`, and the bodies'. Lets go of those that pull
  /// if together they matter beside the rest and beside `least`, and then returns true. Collective.
  bool release(const std::function<Vec3(int)>& velocity, const std::vector<Vec6>& body_velocities, double least);
  /// After `release`: adds this rank's forces on the bodies that hold vertices, and on those that carry them.
  void add_reactions(double tau, std::vector<Vec6>& wrenches) const;

 private:
  struct Stop {
    int vertex;
    SolidId solid;
    Vec3 normal;
    double impulse = 0.0;  ///< on the vertex, along the normal
  };

  /// The wrench of a unit force along a stop's normal, on a body.
  Vec6 lever(const Stop& stop, int body) const;

  const Kinematics* kinematics_;
  double penalty_;
  std::vector<Stop> stops_;  ///< in the order of their vertices
};

}  // namespace meniscus::membrane
