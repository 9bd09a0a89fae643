#include "meniscus/core/table_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

std::string_view stripped(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

}  // namespace

std::optional<double> table_number(std::string_view word) {
  if (word == "NA" || equal_ignoring_case(word, "null")) return std::numeric_limits<double>::quiet_NaN();
  if (word.starts_with('+')) word.remove_prefix(1);
  std::array<char, 64> digits;
  if (word.empty() || word.size() > digits.size() || word.back() == ',') return std::nullopt;
  const char* last = std::replace_copy(word.begin(), word.end(), digits.data(), ',', '.');
  double value = 0.0;
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  if (end != last || std::isinf(value)) return std::nullopt;
  if (error == std::errc()) return value;
  const bool is_tiny = word.find('-', 1) != std::string_view::npos;
  return is_tiny ? 0.0 : std::numeric_limits<double>::max();
}

bool is_blank_row(std::string_view line) {
  const std::string_view content = stripped(line, " \t,;|\"\x1a");
  return content.empty() || content == "#" || content.starts_with("# ");  // but "#N/A" is a spreadsheet's error
}

Cells::Cells(std::string_view line, char separator) {
  bool in_quotes = false;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size() && line[end] == '"') in_quotes = !in_quotes;
    if (end < line.size() && (line[end] != separator || in_quotes)) continue;
    const std::string_view word = stripped(line.substr(start, end - start), " \t\"\x1a");
    start = end + 1;
    if (word.empty() && separator == ' ') continue;
    if (word.empty() && words.empty()) {
      ++margin;
    } else {
      words.push_back(word);
    }
  }
  while (!words.empty() && words.back().empty()) words.pop_back();
}

std::size_t Cells::numbers() const {
  return std::ranges::count_if(words, [](std::string_view word) { return table_number(word).has_value(); });
}

double TableNumbers::read(std::string_view word, char separator) {
  const auto fail = [&](std::string_view cause) {
    throw InputError(fmt::format(fmt::runtime(cause), quoted_word(word)));
  };
  const auto mark = std::ranges::find_if(word, [](char letter) { return letter == '.' || letter == ','; });
  if (separator == ',' && word.find(',') != std::string_view::npos) {
    fail("the comma in {} may group thousands or mark decimals; use a decimal point, or save with semicolons");
  }
  const std::optional<double> value = table_number(word);
  if (!value) fail("expected a number with no unit or grouping, but found {}");
  if (mark == word.end()) return *value;
  if (decimal_mark_ == 0) decimal_mark_ = *mark;
  if (*mark != decimal_mark_) {
    fail("{} has another decimal mark than the numbers before it; use one, and do not group thousands");
  }
  return *value;
}

}  // namespace meniscus
