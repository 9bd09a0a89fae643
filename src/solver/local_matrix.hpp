#pragma once

#include <span>
#include <vector>

#include "meniscus/solver/block_entries.hpp"

namespace meniscus {

/// Compressed rows between a rank's places.
struct LocalMatrix {
  std::vector<int> starts = {0};
  std::vector<int> columns;
  std::vector<double> values;

  LocalMatrix() = default;
  /// Sums repeated entries. Within a row the rest keep their order.
  LocalMatrix(const std::vector<LocalEntry>& entries, int rows, int width);

  int rows() const { return static_cast<int>(starts.size()) - 1; }

  /// Calls visit(row, column, value).
  template <class Visit>
  void for_each(Visit visit) const {
    for (int row = 0; row < rows(); ++row) {
      for (int e = starts[row]; e < starts[row + 1]; ++e) visit(row, columns[e], values[e]);
    }
  }

  /// y -= A x.
  void subtract_product(std::span<const double> x, std::span<double> y) const;
  /// y -= A^T x.
  void subtract_transposed_product(std::span<const double> x, std::span<double> y) const;
  /// y += [0 A; A^T 0] x, in one pass. The two halves of x may be one vector, as may y's.
  void add_both_products(std::span<const double> x_rows, std::span<const double> x_columns, std::span<double> y_rows,
                         std::span<double> y_columns) const;
};

}  // namespace meniscus
