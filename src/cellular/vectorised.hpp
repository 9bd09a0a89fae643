#pragma once

#include <array>
#include <variant>
#include <vector>

#include "rows.hpp"

// A loop is compiled for each vector width, and the processor's widest is chosen when the program starts. Products and
// sums are never fused, so all widths give the same bits.
#if defined(__x86_64__) && !defined(__clang__)
#define MENISCUS_ALL_WIDTHS [[gnu::target_clones("avx512f", "avx2", "default"), gnu::flatten]]
#else
#define MENISCUS_ALL_WIDTHS [[gnu::flatten]]
#endif

#ifdef __clang__
#define MENISCUS_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define MENISCUS_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace meniscus::cellular {

using Lanes = std::array<double, lanes>;

/// A floor for divisors. The loops are compiled on the promise that no value is infinite or NaN.
inline constexpr double tiny = 1e-100;

// These take values, where the standard ones take references, so that loops over them have no branches.
inline double lesser(double a, double b) { return a < b ? a : b; }
inline double greater(double a, double b) { return a > b ? a : b; }
inline double choose(bool first, double a, double b) { return first ? a : b; }
inline double within(double x, double low, double high) { return lesser(greater(x, low), high); }
inline double positive_part(double x) { return greater(x, 0.0); }
inline double negative_part(double x) { return lesser(x, 0.0); }

/// Calls `kernel(i, lane, tally)` for each cell i of the spans; no call may read what another writes. The lane is i
/// modulo `lanes`, so a sum for each lane is the same at any width. Meanwhile the row `wanted_soon`, if any, is fetched
/// from memory, which so keeps busy during the arithmetic.
template <class Tally, class Kernel>
MENISCUS_ALL_WIDTHS void tally_cells(const std::vector<Span>& spans, const double* wanted_soon, Tally& result,
                                     const Kernel& kernel) {
  const Kernel in_registers = kernel;
  Tally tally = result;
  for (const Span span : spans) {
    for (int first = span.begin; first < span.end; first += lanes) {
      if (wanted_soon != nullptr) __builtin_prefetch(wanted_soon + first, 0, 2);
      MENISCUS_INDEPENDENT
      for (int lane = 0; lane < lanes; ++lane) in_registers(first + lane, lane, tally);
    }
  }
  result = tally;
}

/// The same for a `kernel(i)` that keeps no tally.
template <class Kernel>
void for_cells(const std::vector<Span>& spans, const double* wanted_soon, const Kernel& kernel) {
  std::monostate nothing;
  tally_cells(spans, wanted_soon, nothing, [kernel](int i, int /*lane*/, std::monostate& /*tally*/) { kernel(i); });
}

template <class Kernel>
void for_cells(const std::vector<Span>& spans, const Kernel& kernel) {
  for_cells(spans, nullptr, kernel);
}

}  // namespace meniscus::cellular
