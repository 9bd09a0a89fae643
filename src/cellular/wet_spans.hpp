#pragma once

#include <vector>

#include "tile.hpp"

namespace meniscus::cellular {

/// Where the water lies in each row of each of a tile's panels, so that a sweep can pass over dry land.
class WetSpans {
 public:
  /// Water may appear at any time in the areas that are `fed`.
  WetSpans(const Tile& tile, std::vector<CellRange> fed);

  /// Looks at every cell that the tile now holds.
  void survey();
  /// Looks at a span of a panel's row j, and takes the rest of that as dry.
  void mark(int panel, int j, Span span);
  /// Looks at the halo, and makes the marks since the last call the ones that count.
  void commit();

  /// Returns whether there is water in or near the panel.
  bool choose_panel(int panel);
  /// The vectors of row j, in and beside the chosen panel, that have water in or beside them, or in the `halo` rows
  /// before or after.
  Span span_near(int j) const;

 private:
  /// The columns of the halo count as a panel before the first and one after the last.
  std::size_t index_of(int panel, int j) const;

  const Tile& tile_;
  std::vector<CellRange> fed_;
  Span panels_;
  Span rows_;  ///< with the halo
  std::vector<Span> marks_;
  std::vector<Span> next_marks_;
  std::vector<Span> chosen_;
};

}  // namespace meniscus::cellular
