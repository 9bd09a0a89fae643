#pragma once

#include <array>

#include "map_sampling.hpp"
#include "row_index.hpp"
#include "tile.hpp"

namespace meniscus::cellular {

/// The face west or north of cell (i, j), with its unit normal along and across its axis, and its length in cells.
struct BankFace {
  int i;
  int j;
  double along;
  double across;
  double length;
};

/// An upright bank that runs across the grid is a staircase, and each of its steps would stop the water beside it. So
/// the corners of the cells there are moved onto the smooth line that the staircase stands for, which turns and
/// stretches the faces that meet at them. A uniform flow along the bank then passes through every cell unchanged.
/// The cells keep their areas, and the corners of a building stay where they are.
class Banks {
 public:
  /// The line is the mean of the staircase over up to this many faces each way.
  static constexpr int window = 6;
  /// How far past the tile `find` needs the bed.
  static constexpr int reach = halo + window + 5;

  explicit Banks(const Tile& tile) : tile_(tile) {}

  void find(const Samples& beds);
  /// Passes the faces to the ranks that will hold them. Collective.
  void share_out(const std::vector<CellRange>& shares);

  /// Those that do not stand square on this axis, in the tile and its halo.
  const RowIndex<BankFace>& faces(int axis) const { return faces_[axis]; }

 private:
  const Tile& tile_;
  std::array<RowIndex<BankFace>, 2> faces_;
};

}  // namespace meniscus::cellular
