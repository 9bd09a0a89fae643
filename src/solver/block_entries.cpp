#include "meniscus/solver/block_entries.hpp"

namespace meniscus {

BlockEntries::BlockEntries(const Numbering& numbering)
    : first_(numbering.first()),
      diagonal_(numbering.count(), 0.0),
      lower_(numbering.blocks() * (numbering.blocks() + 1) / 2) {
  for (int block = 0; block <= numbering.blocks(); ++block) {
    starts_.push_back(static_cast<int>(numbering.first(block) - first_));
  }
}

}  // namespace meniscus
