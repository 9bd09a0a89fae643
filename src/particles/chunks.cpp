#include "meniscus/particles/chunks.hpp"

#include <omp.h>

#include <cstdlib>
#include <thread>

namespace meniscus {
namespace {

Processor::Instructions best_instructions() {
  const char* asked = std::getenv("MENISCUS_SIMD");
  if (asked != nullptr && std::string_view(asked) == "baseline") return Processor::Instructions::baseline;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt")) return Processor::Instructions::avx2;
#endif
  return Processor::Instructions::baseline;
}

int ranks_on_this_machine(const Communicator& ranks) {
  MPI_Comm machine = MPI_COMM_NULL;
  check(MPI_Comm_split_type(ranks.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  const int count = Communicator(machine).size();
  check(MPI_Comm_free(&machine));
  return count;
}

}  // namespace

Processor Processor::detect(const Communicator& ranks) {
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_this_machine(ranks);
  const bool asked = std::getenv("OMP_NUM_THREADS") != nullptr;
  return {best_instructions(), asked ? omp_get_max_threads() : std::clamp(share, 1, omp_get_max_threads())};
}

}  // namespace meniscus
