#pragma once

#include <deque>
#include <span>
#include <vector>

namespace meniscus::cellular {

/// Some rows of some columns of a map, as it passes by from north to south. Pixels count from the south-west.
class PixelBand {
 public:
  PixelBand(int first_column, int end_column) : first_column_(first_column), end_column_(end_column) {}

  /// Takes its columns from the next row to the south.
  void add(int row, std::span<const double> pixels) {
    rows_.emplace_front(pixels.begin() + first_column_, pixels.begin() + end_column_);
    first_row_ = row;
  }
  void forget_north_of(int row) {
    while (!rows_.empty() && first_row_ + std::ssize(rows_) - 1 > row) rows_.pop_back();
  }

  const double& operator()(int column, int row) const { return rows_[row - first_row_][column - first_column_]; }

 private:
  int first_column_;
  int end_column_;
  int first_row_ = 0;
  std::deque<std::vector<double>> rows_;
};

}  // namespace meniscus::cellular
