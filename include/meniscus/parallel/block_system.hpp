#pragma once

#include <string>
#include <utility>
#include <vector>

#include "meniscus/core/timers.hpp"
#include "meniscus/parallel/sparse_rows.hpp"

namespace meniscus {

/// How one block of unknowns is preconditioned.
struct BlockMethod {
  enum class Kind {
    volume_multigrid,   ///< one BoomerAMG cycle, coarsened quickly
    surface_multigrid,  ///< one BoomerAMG cycle
    direct              ///< for a small block that one rank holds
  };

  std::string name;  ///< `-<name>_pc_type` and the like replace the method
  Kind kind;
  double sign;  ///< +1 or -1, so that sign times the diagonal block is positive
};

struct SolverSettings {
  std::string prefix;  ///< of the PETSc options
  std::vector<BlockMethod> blocks;
  std::vector<int> sweep;  ///< the blocks in the order that the preconditioner visits them
  double tolerance;        ///< the factor by which the guess's residual must fall
};

struct Solution {
  std::vector<double> values;  ///< this rank's unknowns
  int iterations = 0;
};

/// A symmetric system A x = b whose unknowns come in blocks, solved by GMRES with block Gauss-Seidel.
/// Block i is preconditioned by P_i = sign_i A_ii + E_i, where E_i stands in for the other blocks' Schur complement.
/// Any rank may add to any row.
class BlockSystem {
 public:
  explicit BlockSystem(Numbering numbering);

  const Numbering& numbering() const { return numbering_; }

  void add(Unknown row, Unknown column, double value) { matrix_.push_back({row, column, value}); }
  /// Adds to an entry off the diagonal and to its mirror image.
  void add_pair(Unknown row, Unknown column, double value) {
    add(row, column, value);
    add(column, row, value);
  }
  void add_to_right_side(Unknown row, double value) { right_side_.push_back({row, row, value}); }
  /// Adds to E; the row and column are in the same block.
  void add_to_preconditioner(Unknown row, Unknown column, double value) { extra_.push_back({row, column, value}); }
  /// Adds to the diagonal of the inverse of P, in a row that this rank owns.
  void add_to_inverse(Unknown row, double value) { inverse_[row - numbering_.first()] += value; }
  /// Sets the starting value of an unknown that this rank owns; the default is 0.
  void guess(Unknown unknown, double value) { guess_[unknown - numbering_.first()] = value; }

  /// Uses the system up. Throws StepError if it does not converge. Collective.
  Solution solve(const SolverSettings& settings, Timers& timers) &&;

 private:
  Numbering numbering_;
  std::vector<MatrixEntry> matrix_;
  std::vector<MatrixEntry> right_side_;
  std::vector<MatrixEntry> extra_;
  std::vector<double> inverse_;
  std::vector<double> guess_;
};

}  // namespace meniscus
