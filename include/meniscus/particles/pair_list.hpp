#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "meniscus/particles/particle_view.hpp"
#include "meniscus/particles/processor.hpp"

namespace meniscus {

/// One neighbour for each of eight consecutive particles, with a word that the model keeps for the pair. A particle
/// that has run out of neighbours is paired with itself.
struct alignas(64) PairRow {
  lanes::Offsets neighbours;
  std::array<std::uint32_t, lanes::width> notes;

  lanes::Real gather(const float* field) const { return lanes::gather(field, neighbours); }
  lanes::Quads gather(const lanes::Quad* field) const { return lanes::gather(field, neighbours); }
  lanes::Word note() const { return lanes::load<lanes::Word>(notes.data()); }
  void set_note(lanes::Word note) { lanes::store(note, notes.data()); }
  /// The lanes in which the neighbour is another particle.
  lanes::Int is_pair(lanes::Group group) const {
    return lanes::load<lanes::Word>(neighbours.data()) != lanes::offsets_of(group.first + lanes::numbers);
  }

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
  void find(const ParticleView& particles, const Chunk& chunk, float reach);

  std::span<const PairRow> rows(lanes::Group group) const {
    return {rows_.data() + start(group.first), rows_.data() + end(group.first)};
  }
  std::span<PairRow> rows(lanes::Group group) {
    return {rows_.data() + start(group.first), rows_.data() + end(group.first)};
  }

 private:
  int start(int first) const { return starts_[first % Chunk::capacity / lanes::width]; }
  int end(int first) const { return starts_[first % Chunk::capacity / lanes::width + 1]; }

  std::vector<PairRow> rows_;
  std::array<int, Chunk::capacity / lanes::width + 1> starts_ = {};
};

}  // namespace meniscus
