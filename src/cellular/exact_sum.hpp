#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus::cellular {

/// A sum of up to 2^31 doubles in fixed point, with no rounding, so that their order does not matter.
class ExactSum {
 public:
  void add(double term);
  /// NaN if a term was not finite.
  double value() const;

  /// Makes each sum that of all ranks. Collective.
  static void combine(std::span<ExactSum> sums, const Communicator& ranks);

 private:
  static constexpr int digit_bits = 32;
  static constexpr int least_exponent = -1074;

  std::array<std::int64_t, 67> digits_ = {};  ///< digit k counts units of 2^(32 k - 1074), with room for carries
  std::int64_t faulty_terms_ = 0;
};

}  // namespace meniscus::cellular
