#pragma once

#include <petscsystypes.h>

#include <vector>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// The global number of an unknown in a linear system.
using Unknown = PetscInt;
inline constexpr Unknown no_unknown = -1;

/// Numbers unknowns that come in blocks: rank after rank, and within a rank block after block.
class Numbering {
 public:
  /// An unknown's block, and its number among that block's unknowns on all ranks.
  struct Place {
    int block;
    Unknown index;
  };

  /// `counts` holds this rank's number of unknowns in each block. Collective.
  Numbering(const Communicator& ranks, const std::vector<int>& counts);

  const Communicator& ranks() const { return ranks_; }
  int blocks() const { return blocks_; }

  Unknown first(int block, int rank) const { return starts_[rank * blocks_ + block]; }
  /// This rank's first unknown and count, in one block or in all.
  Unknown first(int block = 0) const { return first(block, ranks_.rank()); }
  int count(int block) const { return static_cast<int>(first(block + 1) - first(block)); }
  int count() const { return static_cast<int>(first(blocks_) - first()); }
  /// The count on all ranks.
  Unknown total(int block) const { return totals_[block]; }
  Unknown total() const { return starts_.back(); }

  bool is_mine(Unknown unknown) const { return first() <= unknown && unknown < first(blocks_); }
  int owner(Unknown unknown) const { return stretch(unknown) / blocks_; }
  Place place(Unknown unknown) const {
    const int s = stretch(unknown);
    return {s % blocks_, starts_in_block_[s] + unknown - starts_[s]};
  }

 private:
  /// Which (rank, block) holds an unknown, as rank * blocks + block.
  int stretch(Unknown unknown) const;

  Communicator ranks_;
  int blocks_;
  std::vector<Unknown> starts_;
  std::vector<Unknown> starts_in_block_;
  std::vector<Unknown> totals_;
};

}  // namespace meniscus
