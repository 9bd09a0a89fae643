#pragma once

#include <vector>

#include "scaled_system.hpp"

namespace meniscus {

/// Solves S A S x = residual, to the settings' tolerance or else until the residual is `negligible`. Throws StepError
/// if it does not converge. Collective.
Solution solve_by_krylov(ScaledSystem& system, const std::vector<double>& residual, const SolverSettings& settings,
                         double negligible);

}  // namespace meniscus
