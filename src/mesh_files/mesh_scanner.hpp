#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "meniscus/core/text.hpp"
#include "mesh_error.hpp"

namespace meniscus {

/// The number held by the first bytes of `bytes`, which must be long enough.
template <class Number>
Number binary_number(std::string_view bytes, std::endian order) {
  std::array<char, sizeof(Number)> raw{};
  bytes.copy(raw.data(), raw.size());
  if (order != std::endian::native) std::ranges::reverse(raw);
  return std::bit_cast<Number>(raw);
}

/// Reads the words of a decoded text. A backslash at the end of a line joins it to the next.
class MeshScanner {
 public:
  explicit MeshScanner(std::string_view text) : rest_(text) {}

  /// Empty at the end of the line, and at a comment that starts with #.
  std::string_view word_on_line();
  /// Empty at the end of the text.
  std::string_view word();
  /// Moves to the start of the next line.
  void skip_line();
  /// Whether `word` starts a keyword that is written as one word or two, such as "endloop" or "end loop".
  bool completes(std::string_view word, std::string_view first, std::string_view second);
  void expect(std::string_view keyword);

  /// Any floating-point number, infinite and NaN included.
  double number(std::string_view word) const;
  /// A finite number.
  double coordinate(std::string_view word) const;
  std::int64_t integer(std::string_view word) const;

  std::string_view rest() const { return rest_; }
  int line() const { return line_; }

  [[noreturn]] void fail(const std::string& message) const { throw MeshError(message, line_); }
  [[noreturn]] void fail_expecting(std::string_view wanted, std::string_view found) const;

 private:
  bool at_joined_line_end() const;

  std::string_view rest_;
  int line_ = 1;
};

}  // namespace meniscus
