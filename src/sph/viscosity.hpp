#pragma once

#include <vector>

#include "conjugate_gradients.hpp"
#include "motion.hpp"

namespace meniscus::sph {

/// Viscous forces, in the step's units. They act along the lines between particles, so they keep angular momentum:
///   a_i = -nu sum_j w(r) (u_ij . x_ij) x_ij,   w ~ (4 - r^2)^3.
/// This w resists every shear alike even on a cubic lattice, where the usual |grad W| / r^3 is 30% weak along the axes.
/// A solid without slip drags the first layer of particles as a linear profile of velocity would.
class Viscosity {
 public:
  /// The largest nu for which an explicit step is stable.
  static constexpr double explicit_limit = 0.1;

  Viscosity(const Case& setup, const Neighbourhood& near) : setup_(setup), near_(near) {}

  /// An explicit step between the particles, which also damps the pairs that shear fast. Collective.
  void diffuse_thin(double nu, Motion& motion);
  /// The solids' drag that goes with it. Collective.
  void drag_thin(double nu, Motion& motion) const;

  /// Keeps the particles' present motion as the first guess of `diffuse_thick`.
  void remember(const Motion& motion);
  /// A backward-Euler step for the particles and the free bodies together. Collective.
  void diffuse_thick(double nu, Motion& motion);

 private:
  /// The force on a particle for a unit velocity of the solid past it.
  float drag(const Contact& contact, double nu) const;
  /// -sum_j resistance(r^2, u_ij . x_ij, row) x_ij  for eight particles.
  template <class Resistance>
  Real3 pair_force(int first, const Quad* moves, const Resistance& resistance) const;

  /// Puts the viscous forces of a motion into `forces_`, and returns those on the bodies. Collective.
  std::vector<Vec6> find_forces(double nu, Motion& motion);

  const Case& setup_;
  const Neighbourhood& near_;
  std::vector<Quad> forces_;
  std::vector<Quad> residuals_;
  ConjugateGradients solver_{near_};
};

}  // namespace meniscus::sph
