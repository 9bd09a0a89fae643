#pragma once

#include <vector>

#include "scaled_system.hpp"

namespace meniscus {

/// Sizes of the residual at which a solve may stop.
struct Goal {
  double negligible;  ///< with no iteration
  double strict;
  double loose;  ///< but only well below what the first iteration leaves, which a few stiff rows do not swell
};

/// Solves S A S x = residual. With options of the user's, it runs until the residual has fallen by `tolerance`. Throws
/// StepError if it does not converge. Collective.
Solution solve_by_krylov(ScaledSystem& system, std::vector<double> residual, const std::string& prefix,
                         const Goal& goal, double tolerance);

}  // namespace meniscus
