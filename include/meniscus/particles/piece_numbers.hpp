#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "meniscus/particles/territory.hpp"

namespace meniscus {

/// Particles that lie over each other in a column, with no gap wider than the column.
struct Pile {
  Column column;
  IndexRange slots;
  float bottom;
  float top;
  Id name;  ///< at first the id of its lowest particle
  int piece;
};

/// Joins a particle's piece to all others that have the same anchor, on any rank.
struct Tie {
  int slot;
  int anchor;
};

/// The pieces that piles make, which are the same on any number of ranks. Piles in neighbouring columns belong together
/// if their ranges of height come within a column's width, so pieces that nearly touch may count as one.
class PieceNumbers {
 public:
  /// Gives each pile of ghosts the name that its owner has given it. Collective.
  using ShareNames = std::function<void(std::vector<Pile>&)>;

  /// It is given the piles in this rank's columns and in those around them, and leaves its own with their pieces. The
  /// anchors are numbered from 0. Collective.
  void find(std::vector<Pile>& piles, int anchors, std::span<const Tie> ties, const Territory& territory,
            const ShareNames& share_names);

  /// Those that this rank knows: its own, and all that span ranks or have an anchor.
  int count() const { return static_cast<int>(sizes_.size()); }
  int of_anchor(int anchor) const { return anchors_[anchor]; }
  /// How many of a piece's particles this rank has.
  int own_size(int piece) const { return sizes_[piece]; }

  /// Replaces this rank's parts of the pieces' sums by the totals. Each piece has `width` in a row. Collective.
  void join(std::span<std::int64_t> sums, int width, const Territory& territory) const {
    territory.sum(sums.first(static_cast<std::size_t>(common_) * width));
  }

 private:
  std::vector<int> anchors_;
  std::vector<int> sizes_;
  int common_ = 0;  ///< the first so many have the same numbers on every rank
};

}  // namespace meniscus
