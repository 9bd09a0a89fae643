#include "aggregation.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/core/disjoint_sets.hpp"

namespace meniscus {
namespace {

/// Whether each row's negative entries come to the `least_share` of its diagonal, so that its error can be smooth.
std::vector<char> find_smooth_rows(const SymmetricMatrix& matrix, double least_share) {
  std::vector<double> ties(matrix.rows(), 0.0);
  matrix.lower().for_each([&](int row, int column, double value) {
    ties[row] -= std::min(value, 0.0);
    ties[column] -= std::min(value, 0.0);
  });
  for (const LocalEntry& entry : matrix.border()) ties[entry.row] -= std::min(entry.value, 0.0);
  std::vector<char> smooth(ties.size());
  for (std::size_t row = 0; row < ties.size(); ++row) {
    smooth[row] = static_cast<char>(ties[row] > least_share * std::abs(matrix.diagonal()[row]));
  }
  return smooth;
}

bool share_a_cell(const Index3& a, const Index3& b) { return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) == 0; }

}  // namespace

Aggregates aggregate_by_cells(const SymmetricMatrix& matrix, const std::vector<Index3>& cells,
                              const Coarsening& coarsening) {
  std::vector<Index3> coarse(cells.size());
  std::ranges::transform(cells, coarse.begin(), [&](const Index3& cell) { return coarsening.coarse(cell); });
  const std::vector<char> smooth = find_smooth_rows(matrix, 0.4);
  DisjointSets sets(matrix.rows());
  matrix.lower().for_each([&](int row, int column, double value) {
    if (value < 0.0 && share_a_cell(coarse[row], coarse[column]) && smooth[row] && smooth[column])
      sets.unite(row, column);
  });
  Aggregates aggregates{std::vector<int>(matrix.rows(), Aggregates::none), 0, {}};
  for (int row = 0; row < matrix.rows(); ++row) {
    if (!smooth[row]) continue;
    const int first = sets.find(row);
    aggregates.of[row] = first == row ? aggregates.count++ : aggregates.of[first];
    if (first == row) aggregates.cells.push_back(coarse[row]);
  }
  return aggregates;
}

Aggregates aggregate_by_strength(const SymmetricMatrix& matrix) {
  constexpr double strong = 0.25;                                   // of the strongest entry in the row
  const std::vector<char> smooth = find_smooth_rows(matrix, 0.45);  // the end of a chain has a half
  std::vector<double> strongest(matrix.rows(), 0.0);
  matrix.lower().for_each([&](int row, int column, double value) {
    strongest[row] = std::max(strongest[row], -value);
    strongest[column] = std::max(strongest[column], -value);
  });
  std::vector<char> leads = smooth;
  matrix.lower().for_each([&](int row, int column, double value) {
    if (leads[column] && -value > strong * strongest[row]) leads[row] = 0;
  });

  Aggregates aggregates{std::vector<int>(matrix.rows(), Aggregates::none), 0, {}};
  for (int row = 0; row < matrix.rows(); ++row) {
    if (leads[row]) aggregates.of[row] = aggregates.count++;
  }
  std::vector<double> bond(matrix.rows(), 0.0);
  matrix.lower().for_each([&](int row, int column, double value) {
    if (leads[row] == leads[column]) return;
    const int follower = leads[row] ? column : row;
    if (!smooth[follower] || -value <= bond[follower]) return;
    bond[follower] = -value;
    aggregates.of[follower] = aggregates.of[row + column - follower];
  });
  return aggregates;
}

}  // namespace meniscus
