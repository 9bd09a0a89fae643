#include "krylov.hpp"

#include <fmt/format.h>
#include <petscksp.h>

#include "meniscus/core/error.hpp"
#include "petsc_vector.hpp"

namespace meniscus {
namespace {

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

PetscErrorCode apply_matrix(Mat shell, Vec x, Vec y) {
  ScaledMatrix* matrix = nullptr;
  check(MatShellGetContext(shell, &matrix));
  matrix->apply(ValuesToRead(x).data(), ValuesToWrite(y).data());
  return 0;
}

PetscErrorCode apply_preconditioner(PC shell, Vec residual, Vec correction) {
  BlockPreconditioner* preconditioner = nullptr;
  check(PCShellGetContext(shell, &preconditioner));
  preconditioner->apply(ValuesToRead(residual).data(), ValuesToWrite(correction).data());
  return 0;
}

OwnedMat make_shell(ScaledMatrix& matrix) {
  const Numbering& numbering = matrix.numbering();
  OwnedMat shell;
  check(MatCreateShell(numbering.ranks().handle(), numbering.count(), numbering.count(), numbering.total(),
                       numbering.total(), &matrix, shell.address()));
  for (const MatOperation product : {MATOP_MULT, MATOP_MULT_TRANSPOSE}) {
    check(MatShellSetOperation(shell, product, reinterpret_cast<void (*)()>(apply_matrix)));
  }
  return shell;
}

bool is_gmres(KSP solver) {
  PetscBool same = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(solver), KSPGMRES, &same));
  return same == PETSC_TRUE;
}

}  // namespace

void ScaledMatrix::apply(const double* x, double* y) {
  for (int block = 0; block < matrix_.blocks(); ++block) {
    const int offset = matrix_.offset(block);
    for (int i = 0, n = numbering().count(block); i < n; ++i) x_[block][i] = scale_[offset + i] * x[offset + i];
  }
  matrix_.multiply(x_, y_);
  for (int block = 0; block < matrix_.blocks(); ++block) {
    const int offset = matrix_.offset(block);
    for (int i = 0, n = numbering().count(block); i < n; ++i) y[offset + i] = scale_[offset + i] * y_[block][i];
  }
}

OwnedMat ScaledMatrix::to_petsc() const {
  OwnedMat matrix = matrix_.to_petsc();
  const OwnedVec scale = view(scale_, numbering());
  check(MatDiagonalScale(matrix, scale, scale));
  check(MatSetOption(matrix, MAT_SYMMETRIC, PETSC_TRUE));
  return matrix;
}

Correction solve_by_krylov(ScaledMatrix& matrix, BlockPreconditioner& preconditioner,
                           const std::vector<double>& residual, const SolverSettings& settings, double negligible) {
  constexpr PetscInt most_iterations = 600;
  constexpr PetscInt restart = 100;
  constexpr Unknown many_unknowns = 100'000;
  const Numbering& numbering = matrix.numbering();
  const bool wants_entries = has_petsc_options(settings.prefix + "pc_") || has_petsc_options(settings.prefix + "ksp_");
  const OwnedMat operator_matrix = wants_entries ? matrix.to_petsc() : make_shell(matrix);

  Owned<KSP, KSPDestroy> solver;
  check(KSPCreate(numbering.ranks().handle(), solver.address()));
  check(KSPSetOptionsPrefix(solver, settings.prefix.c_str()));
  check(KSPSetOperators(solver, operator_matrix, operator_matrix));
  // The flexible kind saves one cycle, and keeps twice the vectors. A change of type would lose the restart, so
  // `-ksp_type gmres` must find its own.
  const bool is_flexible = numbering.total() < many_unknowns && !has_petsc_options(settings.prefix + "ksp_type");
  check(KSPSetType(solver, is_flexible ? KSPFGMRES : KSPGMRES));
  check(KSPGMRESSetRestart(solver, restart));
  check(KSPSetTolerances(solver, settings.tolerance, negligible, PETSC_DEFAULT, most_iterations));
  PC shell = nullptr;
  check(KSPGetPC(solver, &shell));
  check(PCSetType(shell, PCSHELL));
  check(PCShellSetName(shell, "block Gauss-Seidel"));
  check(PCShellSetContext(shell, &preconditioner));
  check(PCShellSetApply(shell, apply_preconditioner));
  check(KSPSetFromOptions(solver));
  if (is_gmres(solver)) check(KSPSetPCSide(solver, PC_RIGHT));  // so that it measures the true residual

  Correction correction{std::vector<double>(residual.size(), 0.0)};
  check(KSPSolve(solver, view(residual, numbering), view(correction.values, numbering)));
  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  PetscInt iterations = 0;
  check(KSPGetConvergedReason(solver, &reason));
  check(KSPGetIterationNumber(solver, &iterations));
  if (reason < 0) {
    throw StepError(
        fmt::format("the linear solve failed after {} iterations ({})", iterations, KSPConvergedReasons[reason]));
  }
  correction.iterations = static_cast<int>(iterations);
  return correction;
}

}  // namespace meniscus
