#include "meniscus/parallel/block_system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "block_preconditioner.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

/// Sums the entries into this rank's rows, and frees them. Collective.
SparseRows assemble(std::vector<MatrixEntry> entries, const Numbering& numbering) {
  send_to_row_owners(entries, numbering);
  return SparseRows::from_entries(entries, numbering.first(), numbering.count());
}

/// A PETSc vector over `values`, which must outlive it. Collective.
OwnedVec view(const std::vector<double>& values, const Numbering& numbering) {
  OwnedVec vector;
  MPI_Comm handle = numbering.ranks().handle();
  if (numbering.ranks().size() == 1) {
    check(VecCreateSeqWithArray(handle, 1, numbering.count(), values.data(), vector.address()));
  } else {
    check(VecCreateMPIWithArray(handle, 1, numbering.count(), numbering.total(), values.data(), vector.address()));
  }
  return vector;
}

bool all_finite(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
}

/// Solves A x = b for the correction to the x that is given, and returns the iterations. Collective.
int correct(Mat matrix, Vec right_side, Vec solution, BlockPreconditioner& preconditioner,
            const SolverSettings& settings) {
  constexpr PetscInt most_iterations = 600;
  constexpr PetscInt restart = 100;
  constexpr double round_off = 1e-12;  // of b: a guess as good as this needs no correction

  double size = 0.0;
  check(VecNorm(right_side, NORM_2, &size));
  OwnedVec correction;
  check(VecDuplicate(solution, correction.address()));
  check(MatMult(matrix, solution, correction));
  check(VecAXPY(right_side, -1.0, correction));

  Owned<KSP, KSPDestroy> solver;
  check(KSPCreate(PetscObjectComm(reinterpret_cast<PetscObject>(matrix)), solver.address()));
  check(KSPSetOptionsPrefix(solver, settings.prefix.c_str()));
  check(KSPSetOperators(solver, matrix, matrix));
  check(KSPSetType(solver, KSPGMRES));
  check(KSPGMRESSetRestart(solver, restart));
  check(KSPSetTolerances(solver, settings.tolerance, round_off * size, PETSC_DEFAULT, most_iterations));
  PC shell = nullptr;
  check(KSPGetPC(solver, &shell));
  preconditioner.install(shell);
  check(KSPSetFromOptions(solver));
  PetscBool is_gmres = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(KSP{solver}), KSPGMRES, &is_gmres));
  if (is_gmres == PETSC_TRUE) check(KSPSetPCSide(solver, PC_RIGHT));  // so that it measures the true residual
  check(KSPSolve(solver, right_side, correction));

  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  PetscInt iterations = 0;
  check(KSPGetConvergedReason(solver, &reason));
  check(KSPGetIterationNumber(solver, &iterations));
  if (reason < 0) {
    throw StepError(
        fmt::format("the linear solve failed after {} iterations ({})", iterations, KSPConvergedReasons[reason]));
  }
  check(VecAXPY(solution, 1.0, correction));
  return static_cast<int>(iterations);
}

}  // namespace

BlockSystem::BlockSystem(Numbering numbering)
    : numbering_(std::move(numbering)), inverse_(numbering_.count(), 0.0), guess_(numbering_.count(), 0.0) {
  constexpr std::size_t entries_per_row = 12;
  matrix_.reserve(entries_per_row * numbering_.count());
  // PETSc's factorisations need every diagonal entry to be stored.
  for (Unknown row = numbering_.first(); numbering_.is_mine(row); ++row) add(row, row, 0.0);
}

Solution BlockSystem::solve(const SolverSettings& settings, Timers& timers) && {
  if (numbering_.total() == 0) return {};
  const auto assembling = timers.time("assemble");
  std::vector<double> right_side(numbering_.count(), 0.0);
  send_to_row_owners(right_side_, numbering_);
  for (const MatrixEntry& entry : right_side_) right_side[entry.row - numbering_.first()] += entry.value;
  SparseRows rows = assemble(std::move(matrix_), numbering_);
  BlockPreconditioner preconditioner(numbering_, settings, rows, assemble(std::move(extra_), numbering_),
                                     std::move(inverse_));
  const std::vector<double>& scale = preconditioner.scale();
  if (numbering_.ranks().any(!all_finite(rows.values) || !all_finite(right_side) || !all_finite(scale))) {
    throw StepError("the linear system holds values that are not finite");
  }
  const OwnedMat matrix = std::exchange(rows, {}).to_matrix(numbering_.ranks(), numbering_.count());
  const OwnedVec scale_view = view(scale, numbering_);
  check(MatDiagonalScale(matrix, scale_view, scale_view));
  check(MatSetOption(matrix, MAT_SYMMETRIC, PETSC_TRUE));

  const auto solving = timers.time("solve");
  Solution solution{std::move(guess_)};
  for (std::size_t row = 0; row < scale.size(); ++row) {
    right_side[row] *= scale[row];
    solution.values[row] /= scale[row];
  }
  solution.iterations =
      correct(matrix, view(right_side, numbering_), view(solution.values, numbering_), preconditioner, settings);
  for (std::size_t row = 0; row < scale.size(); ++row) solution.values[row] *= scale[row];
  if (numbering_.ranks().any(!all_finite(solution.values))) throw StepError("the linear solve's answer is not finite");
  return solution;
}

}  // namespace meniscus
