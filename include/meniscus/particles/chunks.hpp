#pragma once

#include <algorithm>

#include "meniscus/core/vector_instructions.hpp"
#include "meniscus/parallel/communicator.hpp"
#include "meniscus/particles/lanes.hpp"

namespace meniscus {

/// How a rank runs its loops over particles. No choice changes a result.
struct Processor {
  int threads = 1;

  /// The threads are OMP_NUM_THREADS, or else this rank's share of the machine's cores. Collective.
  static Processor detect(const Communicator& ranks);
};

/// The particles [first, last), which one thread works on. `first` is a multiple of the vector width.
struct Chunk {
  static constexpr int capacity = 256;
  static int needed_for(int particles) { return (particles + capacity - 1) / capacity; }

  int number;
  int first;
  int last;

  /// With the blanks that fill the last vector.
  int padded_last() const { return lanes::padded(last); }
};

/// Calls kernel(chunk, part) on all the chunks of `count` particles, in threads. Each thread's part starts as `zero`,
/// and the result is the parts joined by +=, whose order must not matter.
template <class Total, class Kernel>
Total sum_chunks(const Processor& processor, int count, const Total& zero, const Kernel& kernel) {
  const int chunks = Chunk::needed_for(count);
  const int threads = std::clamp(chunks / 2, 1, processor.threads);
  const int batch = std::max(chunks / (16 * threads), 1);
  Total total = zero;
#pragma omp parallel num_threads(threads) if (threads > 1)
  {
    Total part = zero;
#pragma omp for schedule(dynamic, batch) nowait
    for (int c = 0; c < chunks; ++c) {
      kernel(Chunk{c, c * Chunk::capacity, std::min((c + 1) * Chunk::capacity, count)}, part);
    }
#pragma omp critical
    total += part;
  }
  return total;
}

template <class Kernel>
void for_each_chunk(const Processor& processor, int count, const Kernel& kernel) {
  sum_chunks(processor, count, 0, [&](const Chunk& chunk, int&) { kernel(chunk); });
}

}  // namespace meniscus
