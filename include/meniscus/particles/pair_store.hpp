#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "meniscus/particles/pair_list.hpp"

namespace meniscus {

/// The pair lists of all a rank's chunks, end to end in huge pages. Every iteration of a solve streams through them,
/// and small pages would overflow the processor's table of addresses.
class PairStore {
 public:
  /// Forgets all pairs, and keeps their memory.
  void reset(int particles);
  /// Copies the list of a chunk. Threads may call this together.
  void keep(const Chunk& chunk, const PairList& list);

  /// The rows of the eight particles from the slot `first` on.
  std::span<const PairRow> rows(int first) const { return groups_[first / lanes::width]; }

 private:
  struct Slab {
    explicit Slab(std::size_t least_rows);

    std::size_t capacity;
    std::unique_ptr<PairRow, void (*)(void*)> rows = {nullptr, std::free};
  };

  PairRow* take(std::size_t count);

  std::vector<std::span<const PairRow>> groups_;
  std::vector<Slab> slabs_;
  std::size_t current_ = 0;  ///< the slab that is being filled
  std::size_t used_ = 0;     ///< of its rows
};

}  // namespace meniscus
