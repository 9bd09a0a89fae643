#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "meniscus/solver/block_entries.hpp"

namespace meniscus {

/// The entries of one row. `Count` is an int, or a constant.
template <class Count>
struct LocalRow {
  const int* columns;
  const double* values;
  Count count;

  /// b - row . x. In two sums, so that each addition need not wait for the last. The last entry comes last: in a sweep
  /// its unknown is mostly the newest.
  double residual(double b, const double* x) const {
    double odd = 0.0;
    int e = 0;
    for (; e + 1 < count; e += 2) {
      b -= values[e] * x[columns[e]];
      odd -= values[e + 1] * x[columns[e + 1]];
    }
    return e < count ? b + odd - values[e] * x[columns[e]] : b + odd;
  }
  void add_to(double* y, double factor) const {
    for (int e = 0; e < count; ++e) y[columns[e]] += values[e] * factor;
  }
};

/// Compressed rows between a rank's places.
struct LocalMatrix {
  std::vector<int> starts = {0};
  std::vector<int> columns;
  std::vector<double> values;

  LocalMatrix() = default;
  /// Sums repeated entries. Within a row the rest keep their order.
  LocalMatrix(const std::vector<LocalEntry>& entries, int rows, int width);

  int rows() const { return static_cast<int>(starts.size()) - 1; }

  LocalRow<int> row(int r) const {
    return {columns.data() + starts[r], values.data() + starts[r], starts[r + 1] - starts[r]};
  }
  /// Calls visit(row). One of a seven-point matrix is worth unrolling, and gets a type of its own.
  template <class Visit>
  [[gnu::always_inline]] void with_row(int r, Visit visit) const {
    const LocalRow<int> entries = row(r);
    if (entries.count != 3) return visit(entries);
    visit(LocalRow<std::integral_constant<int, 3>>{entries.columns, entries.values, {}});
  }

  /// Calls visit(row, column, value).
  template <class Visit>
  void for_each(Visit visit) const {
    for (int row = 0; row < rows(); ++row) {
      for (int e = starts[row]; e < starts[row + 1]; ++e) visit(row, columns[e], values[e]);
    }
  }

  /// For another of as many rows.
  LocalMatrix plus(const LocalMatrix& other, int width) const;

  /// y -= A x.
  void subtract_product(std::span<const double> x, std::span<double> y) const;
  /// y -= A^T x.
  void subtract_transposed_product(std::span<const double> x, std::span<double> y) const;
  /// y += [0 A; A^T 0] x, in one pass. The two halves of x may be one vector, as may y's.
  void add_both_products(std::span<const double> x_rows, std::span<const double> x_columns, std::span<double> y_rows,
                         std::span<double> y_columns) const;
};

}  // namespace meniscus
