#pragma once

#include <vector>

#include "block_preconditioner.hpp"

namespace meniscus {

/// The matrix S A S, with the preconditioner's S.
class ScaledMatrix {
 public:
  ScaledMatrix(const BlockMatrix& matrix, const std::vector<double>& scale)
      : matrix_(matrix), scale_(scale), x_(matrix.make_vector()), y_(matrix.make_vector()) {}

  const Numbering& numbering() const { return matrix_.numbering(); }
  /// Both are this rank's unknowns. Collective.
  void apply(const double* x, double* y);
  /// Collective.
  OwnedMat to_petsc() const;

 private:
  const BlockMatrix& matrix_;
  const std::vector<double>& scale_;
  BlockVector x_;
  BlockVector y_;
};

struct Correction {
  std::vector<double> values;
  int iterations = 0;
};

/// Solves S A S x = residual, to the settings' tolerance or else until the residual is `negligible`. Throws StepError
/// if it does not converge. Collective.
Correction solve_by_krylov(ScaledMatrix& matrix, BlockPreconditioner& preconditioner,
                           const std::vector<double>& residual, const SolverSettings& settings, double negligible);

}  // namespace meniscus
