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

}  // namespace

BlockSystem::BlockSystem(Numbering numbering)
    : numbering_(std::move(numbering)),
      first_(numbering_.first()),
      matrix_(numbering_),
      extra_(numbering_),
      right_side_(numbering_.count(), 0.0),
      inverse_(numbering_.count(), 0.0),
      guess_(numbering_.count(), 0.0),
      cells_(numbering_.count()) {}

Solution BlockSystem::solve(const SolverSettings& settings, Timers& timers) && {
  constexpr double round_off = 1e-12;  // of b: a guess as good as this needs no correction
  if (numbering_.total() == 0) return {};
  const Communicator& ranks = numbering_.ranks();
  const auto assembling = timers.time("assemble");
  send_to_row_owners(foreign_right_side_, numbering_);
  for (const MatrixEntry& entry : foreign_right_side_) right_side_[entry.row - first_] += entry.value;
  std::vector<double> signs;
  for (const BlockMethod& method : settings.blocks) signs.push_back(method.sign);
  BlockMatrix matrix(numbering_, std::move(matrix_), std::move(extra_), std::move(signs));

  const auto solving = timers.time("solve");
  BlockPreconditioner preconditioner(matrix, settings, std::move(inverse_));
  const std::vector<double>& scale = preconditioner.scale();
  ScaledMatrix scaled(matrix, scale);
  Solution solution{std::move(guess_)};
  for (std::size_t row = 0; row < scale.size(); ++row) solution.values[row] /= scale[row];
  std::vector<double> residual(scale.size());
  scaled.apply(solution.values.data(), residual.data());
  double size = 0.0;
  for (std::size_t row = 0; row < scale.size(); ++row) {
    size += square(scale[row] * right_side_[row]);
    residual[row] = scale[row] * right_side_[row] - residual[row];
  }
  // The residual has met every entry of the system and the scale.
  size = std::sqrt(ranks.sum(all_finite(residual) ? size : NAN));
  if (!std::isfinite(size)) throw StepError("the linear system holds values that are not finite");

  preconditioner.set_up(std::exchange(cells_, {}));
  const Correction correction = solve_by_krylov(scaled, preconditioner, residual, settings, round_off * size);
  solution.iterations = correction.iterations;
  for (std::size_t row = 0; row < scale.size(); ++row) {
    solution.values[row] = (solution.values[row] + correction.values[row]) * scale[row];
  }
  if (ranks.any(!all_finite(solution.values))) throw StepError("the linear solve's answer is not finite");
  return solution;
}

}  // namespace meniscus
