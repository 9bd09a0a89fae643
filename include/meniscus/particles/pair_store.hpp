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
  /// What a kernel holds.
  struct View {
    PairStore* store;
    const std::span<const PairRow>* groups;

    std::span<const PairRow> rows(lanes::Group group) const { return groups[group.first / lanes::width]; }

    /// The kernel that follows `reset` opens each chunk's list, writes its notes, and keeps it.
    PairList& open(const Chunk& chunk) const { return store->find(chunk); }
    void keep(const Chunk& chunk, const PairList& list) const { store->keep(chunk, list); }
  };

  /// Starts on the pairs that are closer than `reach`, in the memory of the old ones.
  void reset(const ParticleView& particles, float reach);
  View view() { return {this, groups_.data()}; }

 private:
  struct Slab {
    explicit Slab(std::size_t least_rows);

    std::size_t capacity;
    std::unique_ptr<PairRow, void (*)(void*)> rows = {nullptr, std::free};
  };

  PairList& find(const Chunk& chunk) const;
  /// Threads may call this together.
  void keep(const Chunk& chunk, const PairList& list);
  PairRow* take(std::size_t count);

  ParticleView particles_ = {};
  float reach_ = 0.0F;
  std::vector<std::span<const PairRow>> groups_;
  std::vector<Slab> slabs_;
  std::size_t current_ = 0;  ///< the slab that is being filled
  std::size_t used_ = 0;     ///< of its rows
};

}  // namespace meniscus
