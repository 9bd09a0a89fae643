#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "meniscus/solver/block_system.hpp"
#include "symmetric_matrix.hpp"

namespace meniscus {

/// An approximate inverse of a positive matrix.
class BlockInverse {
 public:
  virtual ~BlockInverse() = default;

  /// Sets x from b. Both have room for the matrix's ghosts, whose values mean nothing. Collective.
  virtual void apply(std::span<const double> b, std::span<double> x) = 0;
};

/// One cycle of multigrid by aggregation: by the unknowns' `cells` on a lattice. Collective.
std::unique_ptr<BlockInverse> make_lattice_multigrid(SymmetricMatrix matrix, std::vector<Index3> cells,
                                                     const Metric* graded);
/// The same by the entries' strength. Collective.
std::unique_ptr<BlockInverse> make_mesh_multigrid(SymmetricMatrix matrix);

/// The factors of each rank's own rows and columns.
std::unique_ptr<BlockInverse> make_factors(const SymmetricMatrix& matrix);

/// Whether the user has given any PETSc option that starts with `prefix`.
bool has_petsc_options(const std::string& prefix);
/// The PETSc preconditioner that those options describe, or else the one that suits `kind`. Collective.
std::unique_ptr<BlockInverse> make_petsc_inverse(const SymmetricMatrix& matrix, const std::string& prefix,
                                                 BlockMethod::Kind kind);

}  // namespace meniscus
