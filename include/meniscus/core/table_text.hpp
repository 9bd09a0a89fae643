#pragma once

// The cells of a table of text, as spreadsheets, loggers and GIS programs save it.

#include <optional>
#include <string_view>

#include "meniscus/core/text.hpp"

namespace meniscus {

/// A comma may be a decimal mark, so it comes late.
inline constexpr std::string_view cell_separators = ";\t|, ";

/// A number with a decimal point or a decimal comma, or NaN for the words that mark a missing one.
std::optional<double> table_number(std::string_view word);

/// Whether a line is a comment, or holds nothing but separators.
bool is_blank_row(std::string_view line);

/// The cells of a line, without their quotes, and without the empty ones at its ends.
struct Cells {
  std::size_t margin = 0;  ///< empty cells on the left
  Words words;

  Cells(std::string_view line, char separator);
  std::size_t numbers() const;
};

/// Reads the numbers of one table, all of which must have the same decimal mark.
class TableNumbers {
 public:
  /// Throws an InputError that gives the cause; the caller adds the place.
  double read(std::string_view word, char separator);

 private:
  char decimal_mark_ = 0;
};

}  // namespace meniscus
