#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "aggregation.hpp"
#include "block_inverse.hpp"

namespace meniscus {
namespace {

/// x = (D + L)^-1 b, and r = b - A x but for the border.
void sweep_forward(const LocalMatrix& lower, const double* inverse, const double* b, double* x, double* r) {
  const int* columns = lower.columns.data();
  const double* values = lower.values.data();
  for (int row = 0, rows = lower.rows(); row < rows; ++row) {
    const int begin = lower.starts[row];
    const int end = lower.starts[row + 1];
    const auto relax = [&](int count) {
      double sum = b[row];
      for (int e = begin; e < begin + count; ++e) sum -= values[e] * x[columns[e]];
      const double solved = x[row] = sum * inverse[row];
      r[row] = 0.0;
      for (int e = begin; e < begin + count; ++e) r[columns[e]] -= values[e] * solved;
    };
    end - begin == 3 ? relax(3) : relax(end - begin);  // a seven-point row is worth unrolling
  }
}

/// x = (D + L^T)^-1 (b - L x). Uses b up.
void sweep_backward(const LocalMatrix& lower, const double* inverse, double* b, double* x) {
  const int* columns = lower.columns.data();
  const double* values = lower.values.data();
  for (int row = lower.rows() - 1; row >= 0; --row) {
    const int begin = lower.starts[row];
    const int end = lower.starts[row + 1];
    const auto relax = [&](int count) {
      double sum = 0.0;
      for (int e = begin; e < begin + count; ++e) sum += values[e] * x[columns[e]];
      const double solved = x[row] = (b[row] - sum) * inverse[row];
      for (int e = begin; e < begin + count; ++e) b[columns[e]] -= values[e] * solved;
    };
    end - begin == 3 ? relax(3) : relax(end - begin);
  }
}

/// Halves the negative entries and keeps the rows' sums. The Galerkin product takes the whole difference between two
/// aggregates across one fine spacing, where a smooth error spreads it over two, so its Laplacian is twice too stiff.
/// A border between ranks cuts about half of the aggregates short, so those across it are one and a half spacings
/// apart. The entries have been delivered, and this rank's rows are numbered from `first`.
void weaken_ties(SymmetricEntries& entries, Unknown first) {
  std::vector<double> losses(entries.diagonal.size(), 0.0);
  for (auto& [row, column, value] : entries.lower) {
    if (value >= 0.0) continue;
    value *= 0.5;
    losses[row] -= value;
    losses[column] -= value;
  }
  for (auto& [row, column, value] : entries.foreign) {
    if (value >= 0.0) continue;
    losses[row - first] -= value / 3.0;
    value -= value / 3.0;
  }
  for (std::size_t row = 0; row < losses.size(); ++row) {
    entries.diagonal[row] -= std::min(losses[row], 0.5 * entries.diagonal[row]);
  }
}

/// 1 for the rows and ghosts whose diagonal is no less than all their other entries together. Weaker ties between such
/// rows leave the matrix positive; among the others, as under a friction on some mean of many unknowns, they may not.
/// Collective.
std::vector<double> find_laplacian_rows(const SymmetricMatrix& matrix) {
  constexpr double allowance = 1.02;
  std::vector<double> sums(matrix.ghosts().size(), 0.0);
  matrix.lower().for_each([&](int row, int column, double value) {
    sums[row] += std::abs(value);
    sums[column] += std::abs(value);
  });
  for (const LocalEntry& entry : matrix.border()) sums[entry.row] += std::abs(entry.value);
  for (int row = 0; row < matrix.rows(); ++row) sums[row] = sums[row] <= allowance * matrix.diagonal()[row] ? 1.0 : 0.0;
  matrix.ghosts().fill(sums);
  return sums;
}

struct Level {
  explicit Level(SymmetricMatrix given) : matrix(std::move(given)), inverse(matrix.diagonal()), work(matrix.rows()) {
    for (double& value : inverse) value = 1.0 / value;
  }

  SymmetricMatrix matrix;
  std::vector<double> inverse;  ///< of the diagonal
  std::vector<double> work;

  // The way to the next level, if there is one.
  std::optional<Ghosts> transfer;  ///< its ghosts are this rank's aggregates, if another rank has taken them over
  std::vector<int> parents;        ///< places in `transfer`; one past them all for no aggregate
  std::vector<double> coarse_b;
  std::vector<double> coarse_x;
};

/// A V-cycle of Gauss-Seidel, forward on the way down and backward on the way up, and Jacobi between ranks. Coarsening
/// goes on until smoothing alone takes care of every unknown, so no level needs a direct solve.
class Multigrid : public BlockInverse {
 public:
  /// Without `cells` it aggregates by strength.
  Multigrid(SymmetricMatrix matrix, std::optional<std::vector<Index3>> cells, const Metric* graded)
      : ranks_(matrix.ghosts().stretches().ranks()), cells_(std::move(cells)), coarsening_(graded) {
    constexpr std::size_t most_levels = 30;
    levels_.emplace_back(std::move(matrix));
    while (levels_.size() < most_levels && coarsen()) continue;
  }

  void apply(std::span<const double> b, std::span<double> x) override { cycle(0, b, x); }

 private:
  bool coarsen() {
    Level& fine = levels_.back();
    Aggregates aggregates =
        cells_ ? aggregate_by_cells(fine.matrix, *cells_, coarsening_) : aggregate_by_strength(fine.matrix);
    const std::vector<int> counts = ranks_.gather_all(std::vector{aggregates.count});
    const Stretches made(ranks_, counts);
    if (made.total() == 0) return false;
    const int earlier_team = team_;
    const Stretches held(ranks_, merge_ranks(counts, made.total(), fine.matrix.ghosts().stretches().total()));

    std::vector<Unknown> numbers(aggregates.count);
    std::iota(numbers.begin(), numbers.end(), made.first());
    fine.transfer = team_ == earlier_team ? Ghosts(held) : Ghosts(held, std::move(numbers));
    const int first = fine.transfer->place(made.first());
    fine.parents = aggregates.of;
    for (int& parent : fine.parents) parent = parent == Aggregates::none ? fine.transfer->size() : first + parent;

    SymmetricEntries entries = galerkin_product(fine.matrix, aggregates, made.first());
    if (team_ != earlier_team) hand_over(entries, aggregates, made.first(), held);
    entries.deliver(held);
    if (!coarsening_.is_graded()) weaken_ties(entries, held.first());
    std::vector<Unknown> columns;
    entries.list_columns(columns);
    SymmetricMatrix coarse(std::move(entries), std::make_shared<const Ghosts>(held, std::move(columns)));
    fine.coarse_b.resize(std::max(fine.transfer->size() + 1, coarse.ghosts().size()));
    fine.coarse_x.resize(fine.coarse_b.size());
    if (cells_) cells_ = std::move(aggregates.cells);
    coarsening_.descend();
    levels_.emplace_back(std::move(coarse));
    return true;
  }

  /// Every rank's count of the next level's unknowns. When they get few, or the ranks' borders keep them from getting
  /// fewer, the first of each eight ranks that still have some takes over those of the rest.
  std::vector<int> merge_ranks(std::vector<int> counts, Unknown total, Unknown finer_total) {
    constexpr int fewest = 100;  // for a rank
    constexpr int growth = 8;
    const auto teams = [&] { return (ranks_.size() + team_ - 1) / team_; };
    if (teams() > 1 && coarsening_.halves_all() && total > 0.7 * finer_total) team_ *= growth;
    while (teams() > 1 && total / teams() < fewest) team_ *= growth;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      if (rank % team_ != 0) counts[rank - rank % team_] += std::exchange(counts[rank], 0);
    }
    return counts;
  }

  /// P^T A P, where P copies an aggregate's value to its members. This rank's aggregates are numbered from `first`.
  /// Among graded cells each tie is weakened here, by as much as the distance that it spans has grown.
  SymmetricEntries galerkin_product(const SymmetricMatrix& matrix, const Aggregates& aggregates, Unknown first) const {
    SymmetricEntries entries{std::vector<double>(aggregates.count, 0.0), {}, {}};
    entries.lower.reserve(matrix.lower().values.size());
    std::vector<double> numbers(matrix.ghosts().size(), Aggregates::none);
    for (int row = 0; row < matrix.rows(); ++row) {
      if (aggregates.of[row] == Aggregates::none) continue;
      entries.diagonal[aggregates.of[row]] += matrix.diagonal()[row];
      numbers[row] = first + aggregates.of[row];
    }
    const std::vector<Index3> cells = coarsening_.halves_all() ? std::vector<Index3>() : cells_with_ghosts(matrix);
    const std::vector<double> laplacian = coarsening_.is_graded() ? find_laplacian_rows(matrix) : std::vector<double>();
    std::vector<double> losses(aggregates.count, 0.0);
    const auto loss = [&](int row, int column, double value) {
      if (laplacian.empty() || value >= 0.0 || laplacian[row] == 0.0 || laplacian[column] == 0.0) return 0.0;
      return -value * (cells.empty() ? 0.5 : 1.0 - coarsening_.kept_tie(cells[row], cells[column]));
    };
    matrix.lower().for_each([&](int row, int column, double value) {
      const auto [low, high] = std::minmax(aggregates.of[row], aggregates.of[column]);
      if (low == Aggregates::none) return;
      if (low == high) {
        entries.diagonal[low] += 2.0 * value;
      } else {
        const double lost = loss(row, column, value);
        losses[low] += lost;
        losses[high] += lost;
        entries.lower.push_back({high, low, value + lost});
      }
    });
    matrix.ghosts().fill(numbers);
    for (const auto& [row, column, value] : matrix.border()) {
      if (numbers[column] == Aggregates::none || numbers[row] == Aggregates::none) continue;
      const double lost = 2.0 / 3.0 * loss(row, column, value);
      losses[aggregates.of[row]] += lost;
      if (numbers[row] < numbers[column]) continue;
      entries.foreign.push_back(
          {static_cast<Unknown>(numbers[row]), static_cast<Unknown>(numbers[column]), value + lost});
    }
    for (int row = 0; row < aggregates.count; ++row) {
      entries.diagonal[row] -= losses[row];
    }
    return entries;
  }

  /// Collective.
  std::vector<Index3> cells_with_ghosts(const SymmetricMatrix& matrix) const {
    std::vector<Index3> cells(matrix.ghosts().size());
    std::vector<double> along(cells.size());
    for (int axis = 0; axis < 3; ++axis) {
      for (int row = 0; row < matrix.rows(); ++row) along[row] = (*cells_)[row][axis];
      matrix.ghosts().fill(along);
      for (std::size_t row = 0; row < cells.size(); ++row) cells[row][axis] = static_cast<int>(along[row]);
    }
    return cells;
  }

  /// Readies the aggregates' entries and cells for the first rank of the team. Collective.
  void hand_over(SymmetricEntries& entries, Aggregates& aggregates, Unknown first, const Stretches& held) const {
    for (int row = 0; row < aggregates.count; ++row) {
      entries.foreign.push_back({first + row, first + row, entries.diagonal[row]});
    }
    for (const auto& [row, column, value] : std::exchange(entries.lower, {})) {
      entries.foreign.push_back({first + row, first + column, value});
    }
    entries.diagonal.assign(held.count(), 0.0);
    if (!cells_) return;
    Mail<Index3> outbox;
    outbox[ranks_.rank() - ranks_.rank() % team_].swap(aggregates.cells);
    for (const auto& [rank, cells] : ranks_.exchange(std::move(outbox))) {
      aggregates.cells.insert(aggregates.cells.end(), cells.begin(), cells.end());
    }
  }

  void cycle(std::size_t depth, std::span<const double> b, std::span<double> x) {
    Level& level = levels_[depth];
    const SymmetricMatrix& matrix = level.matrix;
    std::vector<double>& work = level.work;
    const auto subtract_border = [&] {
      matrix.ghosts().fill(x);
      for (const auto& [row, column, value] : matrix.border()) work[row] -= value * x[column];
    };
    sweep_forward(matrix.lower(), level.inverse.data(), b.data(), x.data(), work.data());
    if (level.transfer) {
      subtract_border();
      std::ranges::fill(level.coarse_b, 0.0);
      for (int row = 0; row < matrix.rows(); ++row) level.coarse_b[level.parents[row]] += work[row];
      level.transfer->collect(level.coarse_b);
      cycle(depth + 1, level.coarse_b, level.coarse_x);
      level.transfer->fill(level.coarse_x);
      level.coarse_x[level.transfer->size()] = 0.0;
      for (int row = 0; row < matrix.rows(); ++row) x[row] += level.coarse_x[level.parents[row]];
    }
    // A second sweep costs little on a coarse level, and keeps the iterations from growing with the levels.
    for (int sweeps = depth == 0 ? 1 : 2; sweeps > 0; --sweeps) {
      std::copy_n(b.begin(), matrix.rows(), work.begin());
      subtract_border();
      sweep_backward(matrix.lower(), level.inverse.data(), work.data(), x.data());
    }
  }

  Communicator ranks_;
  std::optional<std::vector<Index3>> cells_;  ///< of the coarsest level so far
  Coarsening coarsening_;                     ///< of those
  int team_ = 1;                              ///< that level is held by the first of each so many ranks
  std::vector<Level> levels_;
};

}  // namespace

std::unique_ptr<BlockInverse> make_lattice_multigrid(SymmetricMatrix matrix, std::vector<Index3> cells,
                                                     const Metric* graded) {
  return std::make_unique<Multigrid>(std::move(matrix), std::move(cells), graded);
}

std::unique_ptr<BlockInverse> make_mesh_multigrid(SymmetricMatrix matrix) {
  return std::make_unique<Multigrid>(std::move(matrix), std::nullopt, nullptr);
}

}  // namespace meniscus
