#pragma once

#include <utility>
#include <vector>

#include "meniscus/solver/sparse_rows.hpp"

namespace meniscus {

/// An entry between two of a rank's places for unknowns.
struct LocalEntry {
  int row;
  int column;
  double value;
};

/// What one rank has added to a symmetric matrix whose unknowns come in blocks.
class BlockEntries {
 public:
  explicit BlockEntries(const Numbering& numbering);

  /// Adds to an entry, and to its mirror image if that is another.
  void add(Unknown one, Unknown other, double value) {
    if (one < other) std::swap(one, other);
    if (other < first_ || one - first_ >= starts_.back()) return foreign_.push_back({one, other, value});
    const auto row = static_cast<int>(one - first_);
    const auto column = static_cast<int>(other - first_);
    if (row == column) {
      diagonal_[row] += value;
      return;
    }
    const int i = block_of(row);
    const int j = block_of(column);
    between(i, j).emplace_back() = {row - starts_[i], column - starts_[j], value};
  }

  /// By this rank's unknowns.
  const std::vector<double>& diagonal() const { return diagonal_; }
  /// The entries below it in the rows of block i and the columns of block j, counted from this rank's first in each.
  std::vector<LocalEntry>& between(int i, int j) { return lower_[i * (i + 1) / 2 + j]; }
  /// The entries that involve another rank's unknown.
  const std::vector<MatrixEntry>& foreign() const { return foreign_; }

 private:
  int block_of(int index) const {
    int block = 0;
    while (starts_[block + 1] <= index) ++block;
    return block;
  }

  Unknown first_;
  std::vector<int> starts_;  ///< of the blocks among this rank's unknowns, and their end
  std::vector<double> diagonal_;
  std::vector<std::vector<LocalEntry>> lower_;
  std::vector<MatrixEntry> foreign_;
};

}  // namespace meniscus
