#pragma once

#include <vector>

#include "delivery.hpp"

namespace meniscus {

/// A vector by blocks, each with room for its ghosts.
using BlockVector = std::vector<std::vector<double>>;

/// A symmetric matrix by blocks. The diagonal blocks are summed on the ranks that own their rows. An entry between two
/// blocks stays on the rank that added it, so the owner of a body's rows never sees the surface that the body wets.
class BlockMatrix {
 public:
  /// The `extra` entries are kept apart.
  BlockMatrix(const Numbering& numbering, DeliveredBlocks delivered, std::vector<double> signs);

  const Numbering& numbering() const { return numbering_; }
  int blocks() const { return numbering_.blocks(); }
  /// Where a block starts among this rank's unknowns.
  int offset(int block) const { return static_cast<int>(numbering_.first(block) - numbering_.first()); }
  const Ghosts& ghosts(int block) const { return diagonal_[block].ghosts(); }
  /// To the ghosts that the entries between blocks have.
  const Route& coupling_route(int block) const { return coupling_routes_[block]; }
  /// To those that any entry has.
  const Route& route(int block) const { return routes_[block]; }
  BlockVector make_vector() const;

  /// The block's sign times A_ii, plus its part of `extra`. It can be taken once.
  SymmetricMatrix take_stand_in(int block) { return diagonal_[block].plus(std::move(extra_[block])); }

  /// y -= A_ij x for two different blocks. The ghosts of x are filled, and those of y are left to be collected.
  void subtract_coupling(int i, int j, std::span<const double> x, std::span<double> y) const;
  /// y = A x. The ghosts of x are filled. Collective.
  void multiply(const BlockVector& x, BlockVector& y) const;
  /// Collective.
  OwnedMat to_petsc() const;

 private:
  const LocalMatrix& coupling(int i, int j) const { return couplings_[i * (i - 1) / 2 + j]; }

  const Numbering& numbering_;
  std::vector<double> signs_;
  std::vector<SymmetricMatrix> diagonal_;  ///< times their signs
  std::vector<SymmetricEntries> extra_;
  std::vector<LocalMatrix> couplings_;  ///< below them
  std::vector<Route> coupling_routes_;
  std::vector<Route> routes_;
};

}  // namespace meniscus
