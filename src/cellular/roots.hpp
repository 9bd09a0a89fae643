#pragma once

// Roots by products and sums alone. A processor has one divider, and a vector of square roots holds it for as long as
// forty products take.

#include <bit>
#include <cstdint>

#include "vectorised.hpp"

namespace meniscus::cellular {

/// sqrt(x) to 2e-5, for x >= 0. Half the exponent gives an r for which p = x r^2 lies between 3/4 and 27/32. The
/// parabola is the one that fits p^(-1/2) best there.
inline double rough_root(double x) {
  const double r = std::bit_cast<double>(0x5fe4000000000000U - (std::bit_cast<std::uint64_t>(x) >> 1U));
  const double p = (x * r) * r;
  return (x * r) * (2.10235453 + p * (0.66315250 * p - 1.76092759));
}

/// For a limit, which would creep up from step to step if it were ever too high.
inline double root_from_below(double x) { return (1.0 - 2e-5) * rough_root(x); }

/// x^(-1/3) to 4%, for a positive x, by a third of its exponent.
inline double rough_inverse_cube_root(double x) {
  const std::uint64_t third = (std::bit_cast<std::uint64_t>(x) >> 32U) * 0x55555555U;
  return std::bit_cast<double>(0x553ef0ff289dd796U - third);
}

/// From an estimate r of x^(-1/3), one with the fourth power of its error: the series of r (1 - e)^(-1/3), where
/// e = 1 - x r^3.
inline double refined_inverse_cube_root(double x, double r) {
  const double e = 1.0 - (x * r) * (r * r);
  return r + (r * e) * ((1.0 / 3.0 + 2.0 / 9.0 * e) + 14.0 / 81.0 * (e * e));
}

/// h^(-1/3) to 2e-5 after one round, and to rounding after two.
template <int rounds>
double inverse_cube_root(double h) {
  const double x = greater(h, 1e-30);
  double r = rough_inverse_cube_root(x);
  for (int round = 0; round < rounds; ++round) r = refined_inverse_cube_root(x, r);
  return r;
}

}  // namespace meniscus::cellular
