#include "meniscus/solver/numbering.hpp"

#include <algorithm>
#include <limits>

#include "meniscus/core/error.hpp"

namespace meniscus {

Numbering::Numbering(const Communicator& ranks, const std::vector<int>& counts)
    : ranks_(ranks), blocks_(static_cast<int>(counts.size())), starts_{0}, totals_(counts.size(), 0) {
  for (const int count : ranks.gather_counts(counts)) {
    if (count > std::numeric_limits<Unknown>::max() - starts_.back()) {
      throw RunError("there are more unknowns than this PETSc can number; build it --with-64-bit-indices");
    }
    Unknown& total = totals_[starts_in_block_.size() % blocks_];
    starts_in_block_.push_back(total);
    total += count;
    starts_.push_back(starts_.back() + count);
  }
}

int Numbering::stretch(Unknown unknown) const {
  if (!is_mine(unknown)) {
    return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), unknown) - starts_.begin()) - 1;
  }
  int mine = ranks_.rank() * blocks_;
  while (starts_[mine + 1] <= unknown) ++mine;
  return mine;
}

}  // namespace meniscus
