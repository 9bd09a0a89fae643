#pragma once

#include <petscvec.h>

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

/// A PETSc vector over `values`, which must outlive it. Collective.
inline OwnedVec view(const std::vector<double>& values, const Numbering& numbering) {
  OwnedVec vector;
  MPI_Comm handle = numbering.ranks().handle();
  if (numbering.ranks().size() == 1) {
    check(VecCreateSeqWithArray(handle, 1, numbering.count(), values.data(), vector.address()));
  } else {
    check(VecCreateMPIWithArray(handle, 1, numbering.count(), numbering.total(), values.data(), vector.address()));
  }
  return vector;
}

}  // namespace meniscus
