#include "block_preconditioner.hpp"

#include <cmath>
#include <span>
#include <string>
#include <utility>

namespace meniscus {
namespace {

/// A vector's local values, for as long as this lives.
class Values {
 public:
  explicit Values(Vec vector) : vector_(vector) { check(VecGetArray(vector_, &data_)); }
  ~Values() { VecRestoreArray(vector_, &data_); }
  Values(const Values&) = delete;
  Values& operator=(const Values&) = delete;

  double& operator[](std::size_t index) const { return data_[index]; }

 private:
  Vec vector_;
  double* data_ = nullptr;
};

/// Sets a PETSc option unless the user has.
void default_option(const std::string& prefix, const std::string& key, const char* value) {
  const std::string option = "-" + prefix + key;
  PetscBool given = PETSC_FALSE;
  check(PetscOptionsHasName(nullptr, nullptr, option.c_str(), &given));
  if (given == PETSC_FALSE) check(PetscOptionsSetValue(nullptr, option.c_str(), value));
}

void choose_method(const std::string& prefix, BlockMethod::Kind kind) {
  if (kind == BlockMethod::Kind::direct) {
    default_option(prefix, "pc_type", "bjacobi");
    default_option(prefix, "sub_pc_type", "lu");
    default_option(prefix, "sub_pc_factor_zeropivot", "0");  // a small body's inertia in SI is below the default
    return;
  }
  default_option(prefix, "pc_type", "hypre");
  const std::string amg = prefix + "pc_hypre_boomeramg_";
  default_option(amg, "coarsen_type", "HMIS");
  default_option(amg, "interp_type", "ext+i");
  default_option(amg, "P_max", "4");
  default_option(amg, "no_CF", "true");
  default_option(amg, "relax_type_down", "l1-Gauss-Seidel");
  default_option(amg, "relax_type_up", "backward-l1-Gauss-Seidel");
  if (kind == BlockMethod::Kind::volume_multigrid) default_option(amg, "agg_nl", "1");
}

}  // namespace

BlockPreconditioner::BlockPreconditioner(const Numbering& numbering, const SolverSettings& settings,
                                         const SparseRows& matrix, const SparseRows& extra, std::vector<double> inverse)
    : numbering_(numbering), settings_(settings), inverse_(std::move(inverse)), scale_(numbering.count()) {
  for (int index = 0; index < numbering.blocks(); ++index) {
    blocks_.push_back(numbering.total(index) > 0 ? make_block(index, matrix, extra) : Block());
  }
}

BlockPreconditioner::Block BlockPreconditioner::make_block(int index, const SparseRows& matrix,
                                                           const SparseRows& extra) {
  const BlockMethod& method = settings_.blocks[index];
  Block block;
  block.offset = static_cast<int>(numbering_.first(index) - numbering_.first());
  block.count = numbering_.count(index);
  block.sign = method.sign;

  SparseRows diagonal;
  SparseRows coupling;
  for (int row = block.offset; row < block.offset + block.count; ++row) {
    double pivot = 0.0;
    const auto append = [&](Unknown column, double value, double sign) {
      const Numbering::Place place = numbering_.place(column);
      if (place.block != index) return coupling.append(column, value);
      diagonal.append(place.index, sign * value);
      if (column == numbering_.first() + row) pivot += sign * value;
    };
    for (PetscInt e = matrix.starts[row]; e < matrix.starts[row + 1]; ++e) {
      append(matrix.columns[e], matrix.values[e], method.sign);
    }
    for (PetscInt e = extra.starts[row]; e < extra.starts[row + 1]; ++e) append(extra.columns[e], extra.values[e], 1.0);
    // BoomerAMG ends the job on a singular block, such as the pressure in liquid that has no free surface.
    if (method.kind != BlockMethod::Kind::direct) append(numbering_.first() + row, 1e-8 * pivot, 1.0);
    diagonal.end_row();
    coupling.end_row();
    scale_[row] = std::sqrt(1.0 / pivot + inverse_[row]);
  }
  block.diagonal = diagonal.to_matrix(numbering_.ranks(), block.count);
  block.coupling = coupling.to_matrix(numbering_.ranks(), numbering_.count());
  check(MatCreateVecs(block.diagonal, block.output.address(), block.input.address()));

  const std::string prefix = settings_.prefix + method.name + "_";
  choose_method(prefix, method.kind);
  check(PCCreate(numbering_.ranks().handle(), block.method.address()));
  check(PCSetOptionsPrefix(block.method, prefix.c_str()));
  check(PCSetOperators(block.method, block.diagonal, block.diagonal));
  check(PCSetFromOptions(block.method));
  return block;
}

void BlockPreconditioner::install(PC shell) {
  check(PCSetType(shell, PCSHELL));
  check(PCShellSetName(shell, "block Gauss-Seidel"));
  check(PCShellSetContext(shell, this));
  check(PCShellSetApply(shell, [](PC self, Vec residual, Vec correction) -> PetscErrorCode {
    BlockPreconditioner* owner = nullptr;
    check(PCShellGetContext(self, &owner));
    owner->apply(residual, correction);
    return 0;
  }));
}

// Each visit sets z_i = sign_i P_i^-1 (r_i - sum of A_ij z_j over the other blocks), in unscaled terms.
void BlockPreconditioner::apply(Vec residual, Vec correction) {
  const double* scaled_residual = nullptr;
  check(VecGetArrayRead(residual, &scaled_residual));
  check(VecZeroEntries(correction));
  for (const int index : settings_.sweep) {
    if (numbering_.total(index) == 0) continue;
    const Block& block = blocks_[index];
    check(MatMult(block.coupling, correction, block.input));
    {
      const Values input(block.input);
      for (int i = 0, row = block.offset; i < block.count; ++i, ++row) {
        input[i] = block.sign * (scaled_residual[row] / scale_[row] - input[i]);
      }
    }
    check(PCApply(block.method, block.input, block.output));
    const Values input(block.input);
    const Values output(block.output);
    const Values result(correction);
    for (int i = 0, row = block.offset; i < block.count; ++i, ++row) result[row] = output[i] + inverse_[row] * input[i];
  }
  check(VecRestoreArrayRead(residual, &scaled_residual));
  const Values result(correction);
  for (std::size_t row = 0; row < scale_.size(); ++row) result[row] /= scale_[row];
}

}  // namespace meniscus
