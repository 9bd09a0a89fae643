#pragma once

#include <vector>

#include "conjugate_gradients.hpp"
#include "gradients.hpp"
#include "motion.hpp"
#include "units.hpp"

namespace meniscus::sph {

/// Viscous forces, in the step's units. They act along the lines between particles, so they keep angular momentum.
/// A solid without slip drags the first layer of particles as a linear profile of velocity would.
class Viscosity {
 public:
  /// The largest nu for which an explicit step is stable.
  static constexpr double explicit_limit = 0.1;

  Viscosity(const Case& setup, const Neighbourhood& near, const Gradients& gradients)
      : setup_(setup), near_(near), gradients_(gradients) {}

  /// An explicit step between the particles, from the velocities that they carry. It also filters out their jitter,
  /// by the `usual_share` of what a usual step would.
  void diffuse_thin(double nu, double usual_share, const Units& units, Motion& motion) const;
  /// The solids' drag that goes with it. Collective.
  void drag_thin(double nu, Motion& motion) const;

  /// Keeps the particles' present motion as the first guess of `diffuse_thick`.
  void remember(const Motion& motion);
  /// A backward-Euler step for the particles and the free bodies together. Collective.
  void diffuse_thick(double nu, Motion& motion);

 private:
  /// The force on a particle for a unit velocity of the solid past it.
  float drag(const Contact& contact, double nu) const;
  /// For a unit viscosity.
  Real3 pair_force(int first, const Quad* moves) const;

  /// Puts the viscous forces of a motion into `forces_`, and returns those on the bodies. Collective.
  std::vector<Vec6> find_forces(double nu, Motion& motion);

  const Case& setup_;
  const Neighbourhood& near_;
  const Gradients& gradients_;
  std::vector<Quad> forces_;
  std::vector<Quad> residuals_;
  ConjugateGradients solver_{near_};
};

}  // namespace meniscus::sph
