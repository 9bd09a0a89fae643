#include "local_matrix.hpp"

#include <limits>
#include <numeric>

namespace meniscus {

LocalMatrix::LocalMatrix(const std::vector<LocalEntry>& entries, int rows, int width) {
  if (entries.empty()) return;
  if (entries.size() > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
    abort_job("one rank's part of the matrix has over 2^31 entries; use more ranks");
  }
  starts.assign(rows + 2, 0);
  for (const LocalEntry& entry : entries) ++starts[entry.row + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  columns.resize(entries.size());
  values.resize(entries.size());
  for (const LocalEntry& entry : entries) {
    const int e = starts[entry.row + 1]++;
    columns[e] = entry.column;
    values[e] = entry.value;
  }
  starts.pop_back();

  std::vector<int> last_seen(width, -1);
  int kept = 0;
  for (int row = 0, e = 0; row < rows; ++row) {
    for (const int first = kept, end = starts[row + 1]; e < end; ++e) {
      int& seen = last_seen[columns[e]];
      if (seen >= first) {
        values[seen] += values[e];
      } else {
        seen = kept++;
        columns[seen] = columns[e];
        values[seen] = values[e];
      }
    }
    starts[row + 1] = kept;
  }
  columns.resize(kept);
  values.resize(kept);
  if (2 * values.size() > entries.size()) return;
  columns.shrink_to_fit();
  values.shrink_to_fit();
}

void LocalMatrix::subtract_product(std::span<const double> x, std::span<double> y) const {
  for (int row = 0, e = 0; row < rows(); ++row) {
    double sum = 0.0;
    for (const int end = starts[row + 1]; e < end; ++e) sum += values[e] * x[columns[e]];
    y[row] -= sum;
  }
}

void LocalMatrix::subtract_transposed_product(std::span<const double> x, std::span<double> y) const {
  for (int row = 0, e = 0; row < rows(); ++row) {
    const double factor = x[row];
    for (const int end = starts[row + 1]; e < end; ++e) y[columns[e]] -= values[e] * factor;
  }
}

void LocalMatrix::add_both_products(std::span<const double> x_rows, std::span<const double> x_columns,
                                    std::span<double> y_rows, std::span<double> y_columns) const {
  for (int row = 0, e = 0; row < rows(); ++row) {
    const double factor = x_rows[row];
    double sum = 0.0;
    for (const int end = starts[row + 1]; e < end; ++e) {
      const int column = columns[e];
      const double value = values[e];
      sum += value * x_columns[column];
      y_columns[column] += value * factor;
    }
    y_rows[row] += sum;
  }
}

}  // namespace meniscus
