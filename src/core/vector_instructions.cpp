#include "meniscus/core/vector_instructions.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace meniscus {
namespace {

Instructions widest_of_processor() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) return Instructions::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt")) return Instructions::avx2;
#endif
  return Instructions::baseline;
}

Instructions widest_allowed() {
  const char* asked = std::getenv("MENISCUS_SIMD");
  for (const Instructions limit : {Instructions::baseline, Instructions::avx2}) {
    if (asked != nullptr && name_of(limit) == asked) return limit;
  }
  return Instructions::avx512;
}

}  // namespace

Instructions vector_instructions = std::min(widest_of_processor(), widest_allowed());

std::string_view name_of(Instructions instructions) {
  return std::array{"baseline", "avx2", "avx512"}.at(static_cast<std::size_t>(instructions));
}

}  // namespace meniscus
