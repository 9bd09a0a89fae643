#include "exact_sum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace meniscus::cellular {

void ExactSum::add(double term) {
  if (!std::isfinite(term)) {
    ++faulty_terms_;
    return;
  }
  constexpr int fraction_bits = 52;
  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << fraction_bits;
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(term));
  const int exponent = static_cast<int>(bits >> fraction_bits);
  const int place = std::max(exponent - 1, 0);
  const std::uint64_t mantissa = bits % hidden_bit + (exponent > 0 ? hidden_bit : 0);
  const int shift = place % digit_bits;
  const std::uint64_t upper = mantissa >> (digit_bits - shift);
  const std::int64_t sign = term < 0.0 ? -1 : 1;
  std::int64_t* digit = &digits_.at(place / digit_bits);
  digit[0] += sign * static_cast<std::uint32_t>(mantissa << shift);
  digit[1] += sign * static_cast<std::uint32_t>(upper);
  digit[2] += sign * static_cast<std::uint32_t>(upper >> digit_bits);
}

double ExactSum::value() const {
  if (faulty_terms_ > 0) return std::numeric_limits<double>::quiet_NaN();
  long double sum = 0.0L;
  for (int k = static_cast<int>(digits_.size()) - 1; k >= 0; --k) {
    if (digits_[k] != 0) sum += std::ldexp(static_cast<long double>(digits_[k]), digit_bits * k + least_exponent);
  }
  return static_cast<double>(sum);
}

void ExactSum::combine(std::span<ExactSum> sums, const Communicator& ranks) {
  const int count = static_cast<int>(sums.size_bytes() / sizeof(std::int64_t));
  check(MPI_Allreduce(MPI_IN_PLACE, sums.data(), count, MPI_INT64_T, MPI_SUM, ranks.handle()));
}

}  // namespace meniscus::cellular
