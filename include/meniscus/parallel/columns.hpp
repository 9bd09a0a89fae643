#pragma once

#include <algorithm>
#include <array>

namespace meniscus {

/// The x and y indices of a vertical stack of cells.
using Column = std::array<int, 2>;

/// The columns from `begin` up to but excluding `end`.
struct Rectangle {
  Column begin = {0, 0};
  Column end = {0, 0};

  constexpr int width(int axis) const { return std::max(end[axis] - begin[axis], 0); }
  constexpr bool empty() const { return width(0) == 0 || width(1) == 0; }
  constexpr bool contains(int i, int j) const { return begin[0] <= i && i < end[0] && begin[1] <= j && j < end[1]; }
  constexpr Rectangle padded(int margin) const {
    return {{begin[0] - margin, begin[1] - margin}, {end[0] + margin, end[1] + margin}};
  }
  constexpr Rectangle operator&(const Rectangle& other) const {
    return {{std::max(begin[0], other.begin[0]), std::max(begin[1], other.begin[1])},
            {std::min(end[0], other.end[0]), std::min(end[1], other.end[1])}};
  }
};

/// Work that lies in a column. Whole numbers sum exactly, in any order.
struct Load {
  Column column;
  int weight;
};

}  // namespace meniscus
