#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "meniscus/particles/particle_set.hpp"

namespace meniscus {

/// One neighbour for each of eight consecutive particles, with a word that the model keeps for the pair. A particle
/// that has run out of neighbours is paired with itself.
struct alignas(64) PairRow {
  lanes::Offsets neighbours;
  std::array<std::uint32_t, lanes::width> notes;

  /// The rows of a large run outgrow the caches, and the processor's own prefetching falls behind.
  void fetch_ahead() const {
    constexpr std::uintptr_t lead = 24 * sizeof(PairRow);
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(this) + lead));
  }
};

/// The neighbours of a chunk's particles.
class PairList {
 public:
  /// Finds those closer than `reach`, in the same order on any number of ranks.
  void find(const ParticleSet& particles, const Chunk& chunk, float reach);

  /// The rows of the eight particles from the slot `first` on.
  std::span<const PairRow> rows(int first) const { return {rows_.data() + start(first), rows_.data() + end(first)}; }
  std::span<PairRow> rows(int first) { return {rows_.data() + start(first), rows_.data() + end(first)}; }

 private:
  int start(int first) const { return starts_[first % Chunk::capacity / lanes::width]; }
  int end(int first) const { return starts_[first % Chunk::capacity / lanes::width + 1]; }

  std::vector<PairRow> rows_;
  std::array<int, Chunk::capacity / lanes::width + 1> starts_ = {};
};

}  // namespace meniscus
