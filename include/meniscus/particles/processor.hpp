#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "meniscus/core/vector_instructions.hpp"
#include "meniscus/parallel/communicator.hpp"
#include "meniscus/particles/lanes.hpp"
#include "meniscus/particles/target.hpp"

namespace meniscus {

class Nearby;
class PairStore;
class ParticleSet;

/// The particles [first, last), which one thread works on. `first` is a multiple of the vector width.
struct Chunk {
  using Group = lanes::Group;
  static constexpr int capacity = 256;
  static int needed_for(int particles) { return (particles + capacity - 1) / capacity; }

  int first;
  int last;

  /// With the blanks that fill the last vector.
  int padded_last() const { return lanes::padded(last); }
  int place_of(int slot) const { return slot - first; }
  Group place_of(Group group) const { return {group.first - first}; }

  /// Calls kernel(group) with vector instructions.
  template <class Kernel>
  void for_each_group(const Kernel& kernel) const {
    vectorised<Instructions::avx512>([&] {
      for (int slot = first; slot < last; slot += lanes::width) kernel(Group{slot});
    });
  }
};

/// A list of values for each chunk.
template <class Value>
class ChunkLists {
 public:
  /// What a kernel holds.
  struct View {
    std::vector<Value>* lists;

    std::span<const Value> of(const Chunk& chunk) const { return lists[chunk.first / Chunk::capacity]; }
    /// Empty, and to be filled by the kernel that follows `reset`.
    std::vector<Value>& open(const Chunk& chunk) const {
      std::vector<Value>& list = lists[chunk.first / Chunk::capacity];
      list.clear();
      return list;
    }
  };

  /// A device needs most(slot), a bound on a particle's values.
  template <class Most>
  void reset(int particles, const Most& /*most*/) {
    lists_.resize(Chunk::needed_for(particles));
  }
  View view() { return {lists_.data()}; }

 private:
  std::vector<std::vector<Value>> lists_;
};

/// A rank's place among those on its machine.
struct Seat {
  int number;
  int count;

  /// Collective.
  static Seat of(const Communicator& ranks);
};

/// The target that runs kernels in threads and vectors; see target.hpp. No choice changes a result.
struct Processor {
  static constexpr bool is_device = false;
  using Memory = HostMemory;
  using Chunk = meniscus::Chunk;
  using Real = lanes::Real;
  using Particles = ParticleSet;
  using Pairs = PairStore;
  using Search = Nearby;
  template <class Value>
  using Lists = ChunkLists<Value>;

  struct Tally {
    std::vector<std::int64_t> sums;

    void add(int k, std::int64_t term) { sums[k] += term; }
    void operator+=(const Tally& other) {
      for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += other.sums[k];
    }
  };

  template <class Value>
  struct Basket : std::vector<Value> {
    void operator+=(const Basket& other) { this->insert(this->end(), other.begin(), other.end()); }
  };

  int threads = 1;

  /// The threads are OMP_NUM_THREADS, or else this rank's share of the machine's cores. Collective.
  static Processor detect(const Communicator& ranks);

  template <class Total, class Kernel>
  Total sum_chunks(int count, const Total& zero, const Kernel& kernel) const {
    const int chunks = Chunk::needed_for(count);
    const int used = std::clamp(chunks / 2, 1, threads);
    const int batch = std::max(chunks / (16 * used), 1);
    Total total = zero;
#pragma omp parallel num_threads(used) if (used > 1)
    {
      Total part = zero;
#pragma omp for schedule(dynamic, batch) nowait
      for (int c = 0; c < chunks; ++c)
        kernel(Chunk{c * Chunk::capacity, std::min((c + 1) * Chunk::capacity, count)}, part);
#pragma omp critical
      total += part;
    }
    return total;
  }

  template <class Kernel>
  void for_each_chunk(int count, const Kernel& kernel) const {
    sum_chunks(count, 0, [&](const Chunk& chunk, int&) { kernel(chunk); });
  }

  template <class Kernel>
  void for_each(int count, const Kernel& kernel) const {
    for_each_chunk(count, [&](const Chunk& chunk) {
      const Kernel local = kernel;  // whose captures can stay in registers
      for (int i = chunk.first, last = chunk.last; i < last; ++i) local(i);
    });
  }

  template <class Kernel>
  std::vector<std::int64_t> tally(int count, std::size_t size, const Kernel& kernel) const {
    return sum_chunks(count, Tally{std::vector<std::int64_t>(size)}, kernel).sums;
  }

  template <class Value, class Kernel>
  std::vector<Value> collect(int count, const Kernel& kernel) const {
    return sum_chunks(count, Basket<Value>{}, kernel);
  }
};

}  // namespace meniscus
