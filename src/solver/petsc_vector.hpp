#pragma once

#include <petscvec.h>

#include <algorithm>

#include "meniscus/parallel/communicator.hpp"
#include "meniscus/solver/numbering.hpp"
#include "meniscus/solver/owned.hpp"

namespace meniscus {

using OwnedVec = Owned<Vec, VecDestroy>;

/// A vector's local values, for as long as this lives.
template <class Value, auto get, auto restore>
class VecValues {
 public:
  explicit VecValues(Vec vector) : vector_(vector) { check(get(vector_, &data_)); }
  ~VecValues() { restore(vector_, &data_); }
  VecValues(const VecValues&) = delete;
  VecValues& operator=(const VecValues&) = delete;

  Value* data() const { return data_; }

 private:
  Vec vector_;
  Value* data_ = nullptr;
};

using ValuesToRead = VecValues<const double, VecGetArrayRead, VecRestoreArrayRead>;
using ValuesToWrite = VecValues<double, VecGetArrayWrite, VecRestoreArrayWrite>;

/// A PETSc vector with a copy of `values`. Its layout comes from the numbering, so the ranks need not tell each other
/// their sizes.
inline OwnedVec to_petsc(const std::vector<double>& values, const Numbering& numbering) {
  const Communicator& ranks = numbering.ranks();
  std::vector<Unknown> firsts(ranks.size() + 1, numbering.total());
  for (int rank = 0; rank < ranks.size(); ++rank) firsts[rank] = numbering.first(0, rank);
  OwnedVec vector;
  check(VecCreate(ranks.handle(), vector.address()));
  Owned<PetscLayout, PetscLayoutDestroy> layout;
  check(PetscLayoutCreateFromRanges(PetscObjectComm(reinterpret_cast<PetscObject>(Vec(vector))), firsts.data(),
                                    PETSC_COPY_VALUES, 1, layout.address()));
  check(VecSetLayout(vector, layout));
  check(VecSetType(vector, VECSTANDARD));
  std::ranges::copy(values, ValuesToWrite(vector).data());
  return vector;
}

}  // namespace meniscus
