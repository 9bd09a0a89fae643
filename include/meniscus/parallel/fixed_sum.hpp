#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace meniscus {

class Communicator;

/// A sum in fixed point, and so the same in any order. Terms are cut to multiples of 2^-60, so scale them to be near 1.
class FixedSum {
 public:
  /// A term that is not finite, or is beyond 2^50, makes the sum NaN.
  constexpr FixedSum& operator+=(double term) {
    if (!(term > -0x1p50 && term < 0x1p50)) {
      ++lost_;
      return *this;
    }
    for (std::int64_t& digit : digits_) {
      const auto whole = static_cast<std::int64_t>(term);
      digit += whole;
      term = (term - static_cast<double>(whole)) * base;
    }
    return *this;
  }

  constexpr FixedSum& operator+=(const FixedSum& other) {
    for (std::size_t k = 0; k < digits_.size(); ++k) digits_[k] += other.digits_[k];
    lost_ += other.lost_;
    return *this;
  }

  double value() const {
    if (lost_ > 0) return std::numeric_limits<double>::quiet_NaN();
    const auto digit = [&](int k) { return static_cast<double>(digits_[k]); };
    return digit(0) + (digit(1) + digit(2) / base) / base;
  }

  /// Replaces each sum by its total over the ranks. Collective.
  static void join(std::span<FixedSum> sums, const Communicator& ranks);
  void join(const Communicator& ranks) { join({this, 1}, ranks); }

 private:
  static constexpr double base = 0x1p30;

  std::array<std::int64_t, 3> digits_ = {};
  std::int64_t lost_ = 0;
};

/// A list of sums that are joined together.
class FixedSums {
 public:
  explicit FixedSums(std::size_t count) : sums_(count) {}

  FixedSum& operator[](std::size_t k) { return sums_[k]; }
  const FixedSum& operator[](std::size_t k) const { return sums_[k]; }
  void operator+=(const FixedSums& other) {
    for (std::size_t k = 0; k < sums_.size(); ++k) sums_[k] += other.sums_[k];
  }
  /// Collective.
  void join(const Communicator& ranks) { FixedSum::join(sums_, ranks); }

 private:
  std::vector<FixedSum> sums_;
};

}  // namespace meniscus
