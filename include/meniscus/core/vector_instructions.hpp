#pragma once

// The one choice of vector instructions, made when the program starts. Products and sums are never fused, so every set
// gives the same bits.

#include <string_view>

namespace meniscus {

enum class Instructions { baseline, avx2, avx512 };

/// The widest that the processor has, or that MENISCUS_SIMD allows if it is "baseline" or "avx2".
extern Instructions vector_instructions;

std::string_view name_of(Instructions instructions);

namespace detail {

// Each of these holds its own copy of a kernel and of all that it calls. The kernel's captures are copied too, so that
// they can stay in registers.

template <class Kernel>
[[gnu::flatten, gnu::noinline]] auto with_baseline(const Kernel& kernel) {
  return Kernel(kernel)();
}

#ifdef __x86_64__
template <class Kernel>
[[gnu::flatten, gnu::target("avx2,popcnt")]] auto with_avx2(const Kernel& kernel) {
  return Kernel(kernel)();
}

template <class Kernel>
[[gnu::flatten, gnu::target("avx512f,avx512dq,avx512vl")]] auto with_avx512(const Kernel& kernel) {
  return Kernel(kernel)();
}
#endif

}  // namespace detail

/// Calls `kernel()`, compiled for the chosen instructions. Only a kernel that fills them asks for wider ones than AVX2.
template <Instructions widest = Instructions::avx2, class Kernel>
auto vectorised(const Kernel& kernel) {
#ifdef __x86_64__
  if constexpr (widest == Instructions::avx512) {
    if (vector_instructions == Instructions::avx512) return detail::with_avx512(kernel);
  }
  if (vector_instructions != Instructions::baseline) return detail::with_avx2(kernel);
#endif
  return detail::with_baseline(kernel);
}

}  // namespace meniscus
