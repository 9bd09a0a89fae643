#pragma once

#include <vector>

#include "symmetric_matrix.hpp"

namespace meniscus {

/// An entry between two blocks, one of whose unknowns is another rank's.
struct CouplingEntry {
  Numbering::Place row;
  Numbering::Place column;  ///< in an earlier block
  double value;
};

/// What a rank holds of a system once the ranks have sent each other what they added to foreign rows.
struct DeliveredBlocks {
  std::vector<CouplingEntry> couplings;
  std::vector<SymmetricEntries> diagonal;  ///< by block
  std::vector<SymmetricEntries> extra;
  std::vector<Mail<int>> lent;  ///< by block: the places that are in other ranks' `couplings`
  BlockEntries rest;            ///< the entries between two blocks of this rank's own unknowns
};

/// `extra` lies within the diagonal blocks. The `foreign_right_side` is added to the owners' `right_side`. Collective.
DeliveredBlocks deliver(const Numbering& numbering, BlockEntries entries, BlockEntries extra,
                        const std::vector<MatrixEntry>& foreign_right_side, std::span<double> right_side);

}  // namespace meniscus
