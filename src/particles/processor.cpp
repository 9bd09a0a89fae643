#include "meniscus/particles/processor.hpp"

#include <omp.h>

#include <cstdlib>
#include <thread>

namespace meniscus {

Seat Seat::of(const Communicator& ranks) {
  MPI_Comm machine = MPI_COMM_NULL;
  check(MPI_Comm_split_type(ranks.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  const Seat seat = {Communicator(machine).rank(), Communicator(machine).size()};
  check(MPI_Comm_free(&machine));
  return seat;
}

Processor Processor::detect(const Communicator& ranks) {
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / Seat::of(ranks).count;
  const bool asked = std::getenv("OMP_NUM_THREADS") != nullptr;
  return {asked ? omp_get_max_threads() : std::clamp(share, 1, omp_get_max_threads())};
}

}  // namespace meniscus
