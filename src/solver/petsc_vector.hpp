#pragma once

#include <petscvec.h>

#include "meniscus/parallel/communicator.hpp"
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

}  // namespace meniscus
