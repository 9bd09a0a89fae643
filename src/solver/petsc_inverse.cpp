#include <petscpc.h>

#include <algorithm>

#include "block_inverse.hpp"
#include "petsc_vector.hpp"

namespace meniscus {
namespace {

/// PETSc options that hold for as long as this lives, unless the user has given them.
class DefaultOptions {
 public:
  DefaultOptions() = default;
  ~DefaultOptions() {
    for (const std::string& option : set_) PetscOptionsClearValue(nullptr, option.c_str());
  }
  DefaultOptions(const DefaultOptions&) = delete;
  DefaultOptions& operator=(const DefaultOptions&) = delete;

  void set(const std::string& key, const char* value) {
    const std::string option = "-" + key;
    PetscBool given = PETSC_FALSE;
    check(PetscOptionsHasName(nullptr, nullptr, option.c_str(), &given));
    if (given == PETSC_TRUE) return;
    check(PetscOptionsSetValue(nullptr, option.c_str(), value));
    set_.push_back(option);
  }

 private:
  std::vector<std::string> set_;
};

void choose_method(const std::string& prefix, BlockMethod::Kind kind, DefaultOptions& options) {
  using Kind = BlockMethod::Kind;
  // In SI a small body's inertia, or a sliver's aperture, is below the least pivot that PETSc takes.
  for (const char* part : {"", "sub_"}) options.set(prefix + part + "pc_factor_zeropivot", "0");
  if (kind == Kind::direct) {
    options.set(prefix + "pc_type", "bjacobi");
    options.set(prefix + "sub_pc_type", "lu");
    return;
  }
  options.set(prefix + "pc_type", "hypre");
  const std::string amg = prefix + "pc_hypre_boomeramg_";
  options.set(amg + "coarsen_type", "HMIS");
  options.set(amg + "interp_type", "ext+i");
  options.set(amg + "P_max", "4");
  options.set(amg + "no_CF", "true");
  options.set(amg + "relax_type_down", "l1-Gauss-Seidel");
  options.set(amg + "relax_type_up", "backward-l1-Gauss-Seidel");
  if (kind == Kind::lattice_aggregation) options.set(amg + "agg_nl", "1");
}

class PetscInverse : public BlockInverse {
 public:
  PetscInverse(const SymmetricMatrix& matrix, const std::string& prefix, BlockMethod::Kind kind)
      : rows_(matrix.rows()) {
    const Stretches& stretches = matrix.ghosts().stretches();
    matrix_ = SparseRows::from_entries(matrix.entries(), stretches.first(), rows_).to_matrix(stretches.ranks(), rows_);
    check(MatCreateVecs(matrix_, output_.address(), input_.address()));
    choose_method(prefix, kind, options_);
    check(PCCreate(stretches.ranks().handle(), method_.address()));
    check(PCSetOptionsPrefix(method_, prefix.c_str()));
    check(PCSetOperators(method_, matrix_, matrix_));
    check(PCSetFromOptions(method_));
  }

  void apply(std::span<const double> b, std::span<double> x) override {
    std::copy_n(b.begin(), rows_, ValuesToWrite(input_).data());
    check(PCApply(method_, input_, output_));
    std::copy_n(ValuesToRead(output_).data(), rows_, x.begin());
  }

 private:
  int rows_;
  DefaultOptions options_;
  OwnedMat matrix_;
  OwnedVec input_;
  OwnedVec output_;
  Owned<PC, PCDestroy> method_;
};

}  // namespace

bool has_petsc_options(const std::string& prefix) {
  char* options = nullptr;
  check(PetscOptionsGetAll(nullptr, &options));
  const bool found = (std::string(" ") + options).find(" -" + prefix) != std::string::npos;
  check(PetscFree(options));
  return found;
}

std::unique_ptr<BlockInverse> make_petsc_inverse(const SymmetricMatrix& matrix, const std::string& prefix,
                                                 BlockMethod::Kind kind) {
  return std::make_unique<PetscInverse>(matrix, prefix, kind);
}

}  // namespace meniscus
