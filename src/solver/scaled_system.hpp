#pragma once

#include <memory>
#include <span>
#include <vector>

#include "block_inverse.hpp"
#include "block_matrix.hpp"

namespace meniscus {

/// The system S A S, and block Gauss-Seidel for it, where the diagonal S scales every P_i to a unit diagonal.
/// A residual of the scaled system is then close to the error's energy, whatever a row's units or a cell's size.
class ScaledSystem {
 public:
  /// `inverse` is as in BlockSystem.
  ScaledSystem(BlockMatrix& matrix, const SolverSettings& settings, std::vector<double> inverse);

  const Numbering& numbering() const { return matrix_.numbering(); }
  const std::vector<double>& scale() const { return scale_; }
  /// Builds each block's method, from a matrix that must be finite. `cells` are as in BlockSystem. Collective.
  void set_up(const std::vector<Index3>& cells);
  /// Both are this rank's unknowns. Collective.
  void precondition(const double* residual, double* correction);
  /// y = S A S x. Collective.
  void multiply(const double* x, double* y);
  /// The same for the last `correction`, whose ghosts are still at hand.
  void multiply_correction(double* y);
  /// S A S. Collective.
  OwnedMat to_petsc() const;

 private:
  const BlockMatrix& matrix_;
  const SolverSettings& settings_;
  std::vector<double> inverse_;
  std::vector<double> scale_;
  std::vector<double> unscale_;             ///< its inverse
  std::vector<SymmetricMatrix> stand_ins_;  ///< P_i, until the methods take them
  std::vector<std::unique_ptr<BlockInverse>> methods_;
  BlockVector input_;
  BlockVector output_;
};

}  // namespace meniscus
