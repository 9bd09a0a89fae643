#include "meniscus/solver/block_system.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "krylov.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

bool all_finite(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
}

struct Sizes {
  double right_side;
  double residual;   ///< of the guess as it was
  bool has_penalty;  ///< on any rank
};

/// Adds the best multiple of the `hint` to the `guess`. `residual` comes as the right side. Collective.
Sizes improve_guess(ScaledSystem& system, std::vector<double>& guess, const std::vector<double>& hint,
                    std::vector<double>& residual, bool has_penalty) {
  const auto as_vector = [](auto& values) { return Eigen::Map<Eigen::VectorXd>(values.data(), std::ssize(values)); };
  auto r = as_vector(residual);
  Eigen::VectorXd product(r.size());
  const double right_side = r.squaredNorm();
  system.multiply(guess.data(), product.data());
  r -= product;
  system.multiply(hint.data(), product.data());
  std::array sums = {right_side, r.squaredNorm(), r.dot(product), product.squaredNorm(), has_penalty ? 1.0 : 0.0};
  system.numbering().ranks().sum_each(sums);
  const double share = sums[3] > 0.0 ? sums[2] / sums[3] : 0.0;
  r -= share * product;
  for (std::size_t row = 0; row < guess.size(); ++row) guess[row] += share * hint[row];
  return {std::sqrt(sums[0]), std::sqrt(sums[1]), sums[4] > 0.0};
}

}  // namespace

BlockSystem::BlockSystem(Numbering numbering)
    : numbering_(std::move(numbering)),
      first_(numbering_.first()),
      matrix_(numbering_),
      extra_(numbering_),
      right_side_(numbering_.count(), 0.0),
      guess_(numbering_.count(), 0.0),
      hint_(numbering_.count(), 0.0),
      cells_(numbering_.count()) {}

Solution BlockSystem::solve(const SolverSettings& settings, Timers& timers) && {
  constexpr double round_off = 1e-12;  // of b: a guess as good as this needs no correction
  if (numbering_.total() == 0) return {};
  const auto assembling = timers.time("assemble");
  std::vector<double> signs;
  for (const BlockMethod& method : settings.blocks) signs.push_back(method.sign);
  BlockMatrix matrix(numbering_,
                     deliver(numbering_, std::move(matrix_), std::move(extra_), foreign_right_side_, right_side_),
                     std::move(signs));

  const auto solving = timers.time("solve");
  ScaledSystem system(matrix, settings, std::move(inverse_));
  const std::vector<double>& scale = system.scale();
  for (std::size_t row = 0; row < scale.size(); ++row) {
    guess_[row] /= scale[row];
    hint_[row] /= scale[row];
    right_side_[row] *= scale[row];
  }
  std::vector<double> residual = std::move(right_side_);
  const Sizes sizes = improve_guess(system, guess_, std::exchange(hint_, {}), residual, has_penalty_);
  // The residual has met every entry of the system and the scale.
  if (!std::isfinite(sizes.residual)) throw StepError("the linear system holds values that are not finite");

  system.set_up(std::exchange(cells_, {}));
  const double loose = sizes.has_penalty ? 0.0 : settings.loose_tolerance;
  const Goal goal{round_off * sizes.right_side, settings.tolerance * sizes.residual, loose * sizes.residual};
  Solution solution = solve_by_krylov(system, std::move(residual), settings.prefix, goal, settings.tolerance);
  for (std::size_t row = 0; row < scale.size(); ++row) {
    solution.values[row] = (solution.values[row] + guess_[row]) * scale[row];
  }
  // The Krylov solve has measured its answer, unless the user chose one that does not.
  if (has_petsc_options(settings.prefix + "ksp_") && numbering_.ranks().any(!all_finite(solution.values))) {
    throw StepError("the linear solve's answer is not finite");
  }
  return solution;
}

}  // namespace meniscus
