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

LocalMatrix LocalMatrix::plus(const LocalMatrix& other, int width) const {
  LocalMatrix sum;
  sum.starts.reserve(starts.size());
  sum.columns.reserve(columns.size() + other.columns.size());
  sum.values.reserve(sum.columns.capacity());
  std::vector<int> last_seen(width, -1);
  for (int r = 0; r < rows(); ++r) {
    for (const LocalRow<int>& part : {other.row(r), row(r)}) {
      for (int e = 0; e < part.count; ++e) {
        int& seen = last_seen[part.columns[e]];
        if (seen >= sum.starts.back()) {
          sum.values[seen] += part.values[e];
        } else {
          seen = static_cast<int>(sum.columns.size());
          sum.columns.push_back(part.columns[e]);
          sum.values.push_back(part.values[e]);
        }
      }
    }
    sum.starts.push_back(static_cast<int>(sum.columns.size()));
  }
  return sum;
}

void LocalMatrix::subtract_product(std::span<const double> x, std::span<double> y) const {
  for (int r = 0, end = rows(); r < end; ++r) y[r] = row(r).residual(y[r], x.data());
}

void LocalMatrix::subtract_transposed_product(std::span<const double> x, std::span<double> y) const {
  for (int r = 0, end = rows(); r < end; ++r) row(r).add_to(y.data(), -x[r]);
}

void LocalMatrix::add_both_products(std::span<const double> x_rows, std::span<const double> x_columns,
                                    std::span<double> y_rows, std::span<double> y_columns) const {
  for (int r = 0, end = rows(); r < end; ++r) {
    with_row(r, [&](const auto& entries) {
      const double factor = x_rows[r];
      double sum = 0.0;
      for (int e = 0; e < entries.count; ++e) {
        const int column = entries.columns[e];
        const double value = entries.values[e];
        sum += value * x_columns[column];
        y_columns[column] += value * factor;
      }
      y_rows[r] += sum;
    });
  }
}

}  // namespace meniscus
