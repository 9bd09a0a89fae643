#pragma once

#include <vector>

#include "gradients.hpp"
#include "momentum.hpp"
#include "motion.hpp"
#include "units.hpp"

namespace meniscus::sph {

/// The force of the pressure that the particles carry from the last step.
///
/// Within 4.5 spacings of the free surface pairs push each other equally, and the missing neighbours are the ambient
/// pressure. But a uniform pressure then holds every particle in its cage, like a paste. So deeper down a particle
/// feels the fitted gradient alone:
///   a = -kappa [sum (p_i L_j + p_j L_i) grad W + L_i (2 p_i grad psi + h)] - (1 - kappa) gamma.
class CarriedPressure {
 public:
  CarriedPressure(const Case& setup, const Neighbourhood& near, const Gradients& gradients)
      : setup_(setup), near_(near), gradients_(gradients) {}

  /// Smooths the pressure, and adds a step's worth of its force to the motion. Collective.
  void apply(const std::vector<RigidBody>& bodies, const Units& units, const Momentum& momentum, Motion& motion);

  /// In Pa, as `apply` smoothed it.
  float operator[](int slot) const { return smoothed_[slot]; }

 private:
  void smooth(int first);
  Real3 pair_gradient(int first) const;
  void find_impulses(const Chunk& chunk, float scale);
  void pass_on_nozzles(const Chunk& chunk, float scale, Motion& motion);

  const Case& setup_;
  const Neighbourhood& near_;
  const Gradients& gradients_;
  std::vector<float> smoothed_;
  std::vector<Quad> impulses_;
};

}  // namespace meniscus::sph
