#pragma once

#include <functional>
#include <vector>

#include "motion.hpp"

namespace meniscus::sph {

/// Solves  m u - f(u) = b  for the motion u of the particles and the free bodies, where the forces f are linear,
/// symmetric and resist u. The mobilities 1 / m are the preconditioner.
class ConjugateGradients {
 public:
  /// Returns f on the bodies, and leaves f on the particles in an array that the solver is given.
  using Forces = std::function<std::vector<Vec6>(Motion&)>;

  struct Residual {
    std::vector<Quad>& liquid;
    std::vector<Vec6> bodies;
  };

  explicit ConjugateGradients(const Neighbourhood& near) : near_(near) {}

  /// Improves a `solution` that leaves this `residual`, and adds to the bodies' impulses. Collective.
  void solve(const Forces& find_forces, const std::vector<Quad>& forces, Residual residual, Motion& solution);

 private:
  template <class Term>
  double sum(const Term& term) const;
  /// Divides the residual by its largest entry, which suits the fixed-point sums, and returns that.
  double normalise(Residual& residual, const Motion& solution) const;
  double squared_norm(const Residual& residual, const Motion& solution) const;
  void turn(float beta, const Residual& residual, const Motion& solution);
  double curvature(const std::vector<Quad>& forces, const std::vector<Vec6>& on_bodies) const;

  const Neighbourhood& near_;
  Motion direction_;  ///< a body's `impulse` here is its inertia times its displacement
};

}  // namespace meniscus::sph
