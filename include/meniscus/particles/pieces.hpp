#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "meniscus/particles/particle_set.hpp"

namespace meniscus {

/// The particles, in pieces that are more than a column's width apart. The pieces are the same on any number of ranks.
///
/// A column's particles fall into runs, parted by gaps of that width. Runs in neighbouring columns belong together if
/// their ranges of height come as close, so pieces that nearly touch may count as one.
class Pieces {
 public:
  /// Joins a particle's piece to all others that have the same anchor, on any rank.
  struct Tie {
    int slot;
    int anchor;
  };

  /// The anchors are numbered from 0. Collective.
  void find(const ParticleSet& particles, int anchors, std::span<const Tie> ties);

  /// Those that this rank knows: its own, and all that span ranks or have an anchor.
  int count() const { return count_; }
  int of_particle(int slot) const { return pieces_[slot]; }
  int of_anchor(int anchor) const { return anchors_[anchor]; }

  /// Replaces this rank's parts of the pieces' sums by the totals. Each piece has `width` in a row. Collective.
  void join(std::span<std::int64_t> sums, int width, const Communicator& ranks) const;

 private:
  std::vector<int> pieces_;
  std::vector<int> anchors_;
  int count_ = 0;
  int common_ = 0;  ///< the first so many have the same numbers on every rank
};

}  // namespace meniscus
