#pragma once

#include <cstdint>
#include <vector>

#include "strip.hpp"

namespace meniscus::cellular {

/// Which blocks of a strip's rows hold water, so that a sweep can pass over dry land.
class WetBlocks {
 public:
  explicit WetBlocks(const Strip& strip);

  /// Forgets all marks, and makes room for the rows that the strip now has.
  void fit_strip();
  /// Looks at the cells of row j within `spans`, and takes the others as dry.
  void mark(int j, const std::vector<Span>& spans);
  /// Makes the marks since the last call the ones that count.
  void commit() { marks_.swap(next_marks_); }

  /// The blocks of row j with water in or beside them, or in the `halo` rows before or after.
  const std::vector<Span>& spans_near(int j);

 private:
  static constexpr int block = 4 * lanes;

  std::size_t start_of(int j) const { return (j - strip_.begin() + halo) * near_.size(); }

  const Strip& strip_;
  std::vector<std::uint8_t> near_;
  std::vector<std::uint8_t> marks_;
  std::vector<std::uint8_t> next_marks_;
  std::vector<Span> spans_;
};

}  // namespace meniscus::cellular
