#pragma once

#include <cstddef>
#include <vector>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// The indices [first, last).
struct IndexRange {
  int first = 0;
  int last = 0;

  int size() const { return last - first; }
};

/// Copies values from the owners of particles to their ghosts.
struct Halo {
  struct Neighbour {
    int rank;
    std::vector<IndexRange> sent;  ///< its ghosts among this rank's particles
    IndexRange received;
  };

  std::vector<Neighbour> neighbours;

  /// Fills the ghosts' entries of an array whose entries take `size` bytes. Collective.
  void share(std::byte* entries, std::size_t size, const Communicator& ranks) const;
};

}  // namespace meniscus
