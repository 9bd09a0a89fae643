#pragma once

#include <vector>

#include "coarsening.hpp"
#include "symmetric_matrix.hpp"

namespace meniscus {

/// Groups of a rank's unknowns, each of which becomes one unknown of a coarser level. A group is connected by negative
/// entries, so none reaches through a wall.
struct Aggregates {
  static constexpr int none = -1;  ///< for an unknown that smoothing alone takes care of

  std::vector<int> of;  ///< by unknown
  int count = 0;
  std::vector<Index3> cells;  ///< by group, on the coarser lattice
};

/// For unknowns that lie in the `cells` of a lattice: those that share a cell of the next coarser one.
Aggregates aggregate_by_cells(const SymmetricMatrix& matrix, const std::vector<Index3>& cells,
                              const Coarsening& coarsening);

/// For those of a mesh: each of an independent set, and the neighbours that are tied most strongly to it.
Aggregates aggregate_by_strength(const SymmetricMatrix& matrix);

}  // namespace meniscus
