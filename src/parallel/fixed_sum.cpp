#include "meniscus/parallel/fixed_sum.hpp"

#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

void FixedSum::join(std::span<FixedSum> sums, const Communicator& ranks) {
  if (ranks.size() == 1 || sums.empty()) return;
  const auto integers = static_cast<int>(sums.size_bytes() / sizeof(std::int64_t));
  check(MPI_Allreduce(MPI_IN_PLACE, sums.data(), integers, MPI_INT64_T, MPI_SUM, ranks.handle()));
}

}  // namespace meniscus
