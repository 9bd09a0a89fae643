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
  for (int row = 0, rows = lower.rows(); row < rows; ++row) {
    lower.with_row(row, [&](const auto& entries) {
      const double solved = x[row] = entries.residual(b[row], x) * inverse[row];
      r[row] = 0.0;
      entries.add_to(r, -solved);
    });
  }
}

/// x = (D + L^T)^-1 (b - L x). Uses b up.
void sweep_backward(const LocalMatrix& lower, const double* inverse, double* b, double* x) {
  for (int row = lower.rows() - 1; row >= 0; --row) {
    lower.with_row(row, [&](const auto& entries) {
      const double solved = x[row] = (b[row] + entries.residual(0.0, x)) * inverse[row];  // b is the newest
      entries.add_to(b, -solved);
    });
  }
}

/// Both in turn, with no level between them: x = (D + L^T)^-1 D (D + L)^-1 b, which takes half the products.
void sweep_both_ways(const LocalMatrix& lower, const double* inverse, const double* b, double* x) {
  for (int row = 0, rows = lower.rows(); row < rows; ++row) x[row] = lower.row(row).residual(b[row], x) * inverse[row];
  for (int row = lower.rows() - 1; row >= 0; --row) {
    for (int e = lower.starts[row]; e < lower.starts[row + 1]; ++e) {
      x[lower.columns[e]] -= inverse[lower.columns[e]] * lower.values[e] * x[row];
    }
  }
}

/// Halves the negative entries and keeps the rows' sums. The Galerkin product takes the whole difference between two
/// aggregates across one fine spacing, where a smooth error spreads it over two, so its Laplacian is twice too stiff.
/// A border between ranks cuts about half of the aggregates short, so those across it are one and a half spacings
/// apart. This rank's rows are numbered from `first`.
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
  matrix.route().fill(sums);
  return sums;
}

std::vector<int> places(Unknown first, Unknown end) {
  std::vector<int> all(end - first);
  std::iota(all.begin(), all.end(), static_cast<int>(first));
  return all;
}

struct Level {
  explicit Level(SymmetricMatrix given) : matrix(std::move(given)), inverse(matrix.diagonal()), work(matrix.rows()) {
    for (double& value : inverse) value = 1.0 / value;
  }

  SymmetricMatrix matrix;
  std::vector<double> inverse;  ///< of the diagonal
  std::vector<double> work;

  // The way to the next level, if there is one.
  std::optional<Route> transfer;  ///< to the rank that takes this one's aggregates over, if any does
  std::vector<int> parents;       ///< by row: its place in these two, or their last for no aggregate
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
    const std::vector<int> counts = gather_counts(aggregates.count);
    const Stretches made(ranks_, counts);
    if (made.total() == 0) return false;
    const int earlier_team = team_;
    const Stretches held(ranks_, merge_ranks(counts, made.total(), fine.matrix.ghosts().stretches().total()));

    SymmetricEntries entries = galerkin_product(fine.matrix, aggregates, made.first());
    fine.transfer = team_ == earlier_team ? Route(ranks_, {}, {}) : hand_over(entries, aggregates.cells, made, held);
    if (!coarsening_.is_graded()) weaken_ties(entries, held.first());
    std::vector<Unknown> columns;
    entries.list_columns(columns);
    SymmetricMatrix coarse(std::move(entries), std::make_shared<const Ghosts>(held, std::move(columns)));
    const int nowhere = std::max(aggregates.count, coarse.ghosts().size());
    fine.parents = std::move(aggregates.of);
    std::ranges::replace(fine.parents, Aggregates::none, nowhere);
    fine.coarse_b.resize(nowhere + 1);
    fine.coarse_x.resize(nowhere + 1);
    if (cells_) cells_ = std::move(aggregates.cells);
    coarsening_.descend();
    levels_.emplace_back(std::move(coarse));
    return true;
  }

  /// Once the first rank holds everything, it goes on alone.
  std::vector<int> gather_counts(int mine) const {
    if (team_ < ranks_.size()) return ranks_.gather_counts({&mine, 1});
    std::vector<int> counts(ranks_.size(), 0);
    counts.front() = mine;
    return counts;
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
    matrix.route().fill(numbers);
    for (const auto& [row, column, value] : matrix.border()) {
      if (numbers[column] == Aggregates::none || numbers[row] == Aggregates::none) continue;
      const double lost = 2.0 / 3.0 * loss(row, column, value);
      losses[aggregates.of[row]] += lost;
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
      matrix.route().fill(along);
      for (std::size_t row = 0; row < cells.size(); ++row) cells[row][axis] = static_cast<int>(along[row]);
    }
    return cells;
  }

  /// Gives the entries and cells of the aggregates that the ranks have `made` to the first rank of each team. Returns
  /// the way that their values take.
  Route hand_over(SymmetricEntries& entries, std::vector<Index3>& cells, const Stretches& made,
                  const Stretches& held) const {
    const int leader = ranks_.rank() - ranks_.rank() % team_;
    Mail<int> lent;
    std::vector<int> members;
    for (int rank = leader; ranks_.rank() == leader && rank < std::min(leader + team_, ranks_.size()); ++rank) {
      if (rank == leader || made.first(rank) == made.first(rank + 1)) continue;
      members.push_back(rank);
      lent[rank] = places(made.first(rank) - held.first(), made.first(rank + 1) - held.first());
    }
    Mail<MatrixEntry> outbox;
    std::vector<MatrixEntry>& all = outbox[leader] = std::move(entries.foreign);
    for (int row = 0; row < made.count(); ++row) {
      all.push_back({made.first() + row, made.first() + row, entries.diagonal[row]});
    }
    for (const auto& [row, column, value] : entries.lower) {
      all.push_back({made.first() + row, made.first() + column, value});
    }
    entries = {std::vector<double>(held.count(), 0.0), {}, {}};
    for (const auto& [rank, arrived] : ranks_.exchange(std::move(outbox), members)) {
      for (const MatrixEntry& entry : arrived) {
        if (entry.column <= entry.row || !held.is_mine(entry.column)) entries.add(entry, held);  // not both images
      }
    }
    if (cells_) {
      for (const auto& [rank, arrived] : ranks_.exchange(Mail<Index3>{{leader, std::exchange(cells, {})}}, members)) {
        cells.insert(cells.end(), arrived.begin(), arrived.end());
      }
    }
    if (ranks_.rank() == leader) return {ranks_, std::move(lent), {}};
    return {ranks_, {}, {{leader, places(0, made.count())}}};
  }

  void cycle(std::size_t depth, std::span<const double> b, std::span<double> x) {
    Level& level = levels_[depth];
    const SymmetricMatrix& matrix = level.matrix;
    if (!level.transfer) return sweep_both_ways(matrix.lower(), level.inverse.data(), b.data(), x.data());
    std::vector<double>& work = level.work;
    const auto subtract_border = [&] {
      for (const auto& [row, column, value] : matrix.border()) work[row] -= value * x[column];
    };
    sweep_forward(matrix.lower(), level.inverse.data(), b.data(), x.data(), work.data());
    matrix.route().fill(x);
    subtract_border();
    std::ranges::fill(level.coarse_b, 0.0);
    for (int row = 0; row < matrix.rows(); ++row) level.coarse_b[level.parents[row]] += work[row];
    level.transfer->collect(level.coarse_b);
    cycle(depth + 1, level.coarse_b, level.coarse_x);
    level.transfer->fill(level.coarse_x);
    for (int row = 0; row < matrix.rows(); ++row) x[row] += level.coarse_x[level.parents[row]];
    matrix.route().fill(x);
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
