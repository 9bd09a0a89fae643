#pragma once

#include <algorithm>
#include <array>
#include <variant>

#include "meniscus/core/vector_instructions.hpp"
#include "rows.hpp"

#ifdef __clang__
#define MENISCUS_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define MENISCUS_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace meniscus::cellular {

/// A cell's column, in a loop.
using Cell = std::ptrdiff_t;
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

inline double total(const Lanes& x) { return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7])); }
inline double greatest(const Lanes& x) {
  return greater(greater(greater(x[0], x[4]), greater(x[2], x[6])), greater(greater(x[1], x[5]), greater(x[3], x[7])));
}

/// Rows that are fetched from memory during a loop, which so keeps busy during the arithmetic.
template <std::size_t count>
using WantedSoon = std::array<const double*, count>;
inline constexpr WantedSoon<0> nothing_soon = {};

/// Calls `kernel(i, lane, tally)` for each cell i of a span of whole vectors; no call may read what another writes.
/// The lane is i modulo `lanes`, so a sum for each lane is the same at any width.
template <std::size_t count, class Tally, class Kernel>
Tally tally_cells(Span span, const WantedSoon<count>& wanted_soon, const Tally& start, const Kernel& kernel) {
  return vectorised<Instructions::avx512>([span, wanted_soon, &start, kernel] {
    Tally tally = start;
    for (Cell first = span.begin; first < span.end; first += lanes) {
      for (const double* row : wanted_soon) __builtin_prefetch(row + first, 0, 2);
      MENISCUS_INDEPENDENT
      for (int lane = 0; lane < lanes; ++lane) kernel(first + lane, lane, tally);
    }
    return tally;
  });
}

/// The same for a `kernel(i)` that keeps no tally.
template <std::size_t count, class Kernel>
void for_cells(Span span, const WantedSoon<count>& wanted_soon, const Kernel& kernel) {
  tally_cells(span, wanted_soon, std::monostate(),
              [kernel](Cell i, int /*lane*/, std::monostate& /*tally*/) { kernel(i); });
}

/// The same for `finish(i, prepare(i))`, where `prepare` returns an array. A few vectors are prepared before any is
/// finished, since a processor overlaps the cells of two short chains of roots and divisions better than of one long.
template <std::size_t count, class Prepare, class Finish>
void for_cells(Span span, const WantedSoon<count>& wanted_soon, const Prepare& prepare, const Finish& finish) {
  using Prepared = decltype(prepare(Cell()));
  static constexpr Cell batch = 8 * lanes;
  vectorised<Instructions::avx512>([span, wanted_soon, prepare, finish] {
    alignas(sizeof(Lanes)) std::array<std::array<double, batch>, std::tuple_size_v<Prepared>> kept;
    for (Cell begin = span.begin; begin < span.end; begin += batch) {
      const Cell size = std::min(batch, span.end - begin);
      for (Cell first = 0; first < size; first += lanes) {
        for (const double* row : wanted_soon) __builtin_prefetch(row + begin + first, 0, 2);
        MENISCUS_INDEPENDENT
        for (int lane = 0; lane < lanes; ++lane) {
          const Prepared values = prepare(begin + first + lane);
          for (std::size_t k = 0; k < kept.size(); ++k) kept[k][first + lane] = values[k];
        }
      }
      for (Cell first = 0; first < size; first += lanes) {
        MENISCUS_INDEPENDENT
        for (int lane = 0; lane < lanes; ++lane) {
          Prepared values;
          for (std::size_t k = 0; k < kept.size(); ++k) values[k] = kept[k][first + lane];
          finish(begin + first + lane, values);
        }
      }
    }
  });
}

}  // namespace meniscus::cellular
