#pragma once

#include <petscksp.h>

#include <vector>

#include "meniscus/parallel/block_system.hpp"

namespace meniscus {

using OwnedVec = Owned<Vec, VecDestroy>;

/// Block Gauss-Seidel for the system S A S, where the diagonal S scales every P_i to a unit diagonal.
/// A residual of the scaled system is then close to the error's energy, whatever a row's units or a cell's size.
class BlockPreconditioner {
 public:
  /// The arguments are as in BlockSystem. Collective.
  BlockPreconditioner(const Numbering& numbering, const SolverSettings& settings, const SparseRows& matrix,
                      const SparseRows& extra, std::vector<double> inverse);

  const std::vector<double>& scale() const { return scale_; }
  /// Makes `shell` apply this object, which must outlive it.
  void install(PC shell);

 private:
  struct Block {
    int offset = 0;  ///< of its rows among this rank's
    int count = 0;
    double sign = 1.0;
    OwnedMat diagonal;  ///< P_i
    OwnedMat coupling;  ///< the block's rows of A, without A_ii
    Owned<PC, PCDestroy> method;
    OwnedVec input;
    OwnedVec output;
  };

  Block make_block(int index, const SparseRows& matrix, const SparseRows& extra);
  void apply(Vec residual, Vec correction);

  const Numbering& numbering_;
  const SolverSettings& settings_;
  std::vector<double> inverse_;
  std::vector<double> scale_;
  std::vector<Block> blocks_;
};

}  // namespace meniscus
