#include "krylov.hpp"

#include <fmt/format.h>
#include <petscksp.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "meniscus/core/error.hpp"
#include "petsc_vector.hpp"

namespace meniscus {
namespace {

constexpr PetscInt most_iterations = 600;
constexpr PetscInt long_cycle = 100;  // iterations between restarts

/// What PETSc's shells work on.
struct Shell {
  ScaledSystem& system;
  Vec correction = nullptr;  ///< that the preconditioner has just made, which GMRES multiplies next
};

PetscErrorCode apply_matrix(Mat matrix, Vec x, Vec y) {
  Shell* shell = nullptr;
  check(MatShellGetContext(matrix, &shell));
  if (std::exchange(shell->correction, nullptr) == x) {
    shell->system.multiply_correction(ValuesToWrite(y).data());
  } else {
    shell->system.multiply(ValuesToRead(x).data(), ValuesToWrite(y).data());
  }
  return 0;
}

PetscErrorCode apply_preconditioner(PC method, Vec residual, Vec correction) {
  Shell* shell = nullptr;
  check(PCShellGetContext(method, &shell));
  shell->system.precondition(ValuesToRead(residual).data(), ValuesToWrite(correction).data());
  shell->correction = correction;
  return 0;
}

/// It shares the layout of a `vector`, which spares the ranks from telling each other their sizes again.
OwnedMat make_matrix(Shell& shell, Vec vector) {
  PetscLayout layout = nullptr;
  check(VecGetLayout(vector, &layout));
  OwnedMat matrix;
  check(MatCreate(shell.system.numbering().ranks().handle(), matrix.address()));
  check(MatSetLayouts(matrix, layout, layout));
  check(MatSetType(matrix, MATSHELL));
  check(MatShellSetContext(matrix, &shell));
  check(MatSetUp(matrix));
  check(MatShellSetOperation(matrix, MATOP_MULT, reinterpret_cast<void (*)()>(apply_matrix)));
  return matrix;
}

bool is_gmres(KSP solver) {
  PetscBool same = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(solver), KSPGMRES, &same));
  return same == PETSC_TRUE;
}

struct Judge {
  Goal goal;
  std::optional<double> enough = {};  ///< once there has been an iteration
};

PetscErrorCode has_converged(KSP, PetscInt iteration, PetscReal residual, KSPConvergedReason* reason, void* context) {
  constexpr double least_fall = 0.02;  // from the first iteration
  auto& [goal, enough] = *static_cast<Judge*>(context);
  if (iteration > 0 && !enough) enough = std::max(goal.strict, std::min(goal.loose, least_fall * residual));
  *reason = residual <= std::max(enough.value_or(0.0), goal.negligible) ? KSP_CONVERGED_ATOL : KSP_CONVERGED_ITERATING;
  if (!std::isfinite(residual)) *reason = KSP_DIVERGED_NANORINF;
  return 0;
}

struct Progress {
  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  PetscInt iterations = 0;
  double residual = 0.0;
};

Progress solve(KSP solver, Vec right_side, Vec x, PetscInt earlier_iterations = 0) {
  check(KSPSolve(solver, right_side, x));
  Progress progress;
  check(KSPGetConvergedReason(solver, &progress.reason));
  check(KSPGetIterationNumber(solver, &progress.iterations));
  check(KSPGetResidualNorm(solver, &progress.residual));
  progress.iterations += earlier_iterations;
  return progress;
}

// GMRES keeps a vector for each iteration. Restarting it often loses little while each cycle gains two digits.
Progress solve_in_short_cycles(KSP solver, Vec right_side, Vec x) {
  constexpr PetscInt short_cycle = 10;
  const auto allow = [&](PetscInt cycle, PetscInt iterations) {
    check(KSPSetTolerances(solver, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT, iterations));
    check(KSPGMRESSetRestart(solver, cycle));
  };
  allow(short_cycle, short_cycle);
  Progress progress;
  check(VecNorm(right_side, NORM_2, &progress.residual));
  do {
    const double before = progress.residual;
    progress = solve(solver, right_side, x, progress.iterations);
    check(KSPSetInitialGuessNonzero(solver, PETSC_TRUE));
    if (!(progress.residual < 0.01 * before)) allow(long_cycle, most_iterations - progress.iterations);
  } while (progress.reason == KSP_DIVERGED_ITS && progress.iterations < most_iterations);
  return progress;
}

}  // namespace

Solution solve_by_krylov(ScaledSystem& system, std::vector<double> residual, const std::string& prefix,
                         const Goal& goal, double tolerance) {
  constexpr Unknown many_unknowns = 100'000;
  const Numbering& numbering = system.numbering();
  const bool is_users = has_petsc_options(prefix + "pc_") || has_petsc_options(prefix + "ksp_");
  Shell shell{system};
  const OwnedVec right_side = to_petsc(std::exchange(residual, {}), numbering);
  const OwnedMat matrix = is_users ? system.to_petsc() : make_matrix(shell, right_side);

  Owned<KSP, KSPDestroy> solver;
  check(KSPCreate(numbering.ranks().handle(), solver.address()));
  check(KSPSetOptionsPrefix(solver, prefix.c_str()));
  check(KSPSetOperators(solver, matrix, matrix));
  // The flexible kind saves one cycle, and keeps twice the vectors. A change of type would lose the restart, so
  // `-ksp_type gmres` must find its own.
  const bool is_large = numbering.total() / numbering.ranks().size() >= many_unknowns;
  check(KSPSetType(solver, is_large || has_petsc_options(prefix + "ksp_type") ? KSPGMRES : KSPFGMRES));
  check(KSPGMRESSetRestart(solver, long_cycle));
  check(KSPSetTolerances(solver, tolerance, goal.negligible, PETSC_DEFAULT, most_iterations));
  PC method = nullptr;
  check(KSPGetPC(solver, &method));
  check(PCSetType(method, PCSHELL));
  check(PCShellSetName(method, "block Gauss-Seidel"));
  check(PCShellSetContext(method, &shell));
  check(PCShellSetApply(method, apply_preconditioner));
  Judge judge{goal};
  if (!is_users) check(KSPSetConvergenceTest(solver, has_converged, &judge, nullptr));
  check(KSPSetFromOptions(solver));
  if (is_gmres(solver)) check(KSPSetPCSide(solver, PC_RIGHT));  // so that it measures the true residual

  OwnedVec correction;
  check(VecDuplicate(right_side, correction.address()));
  const Progress progress = is_large && !is_users ? solve_in_short_cycles(solver, right_side, correction)
                                                  : solve(solver, right_side, correction);
  if (progress.reason < 0) {
    throw StepError(fmt::format("the linear solve failed after {} iterations ({})", progress.iterations,
                                KSPConvergedReasons[progress.reason]));
  }
  const ValuesToRead values(correction);
  return {{values.data(), values.data() + numbering.count()}, static_cast<int>(progress.iterations)};
}

}  // namespace meniscus
