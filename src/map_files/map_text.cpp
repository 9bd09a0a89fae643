#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "map_formats.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

constexpr std::size_t longest_number = 64;
constexpr std::size_t longest_line = std::size_t{longest_number} * max_map_side;
constexpr int end_of_file = std::filebuf::traits_type::eof();
/// GIS programs mark missing data with the largest float or double, and round it in several ways.
constexpr double huge = 1e30;

bool parts_words(int letter) { return letter == ' ' || letter == '\n' || letter == '\t' || letter == ';'; }

}  // namespace

std::optional<double> map_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  std::array<char, longest_number> digits;
  if (word.empty() || word.size() > digits.size() || word.back() == ',') return std::nullopt;
  const char* last = std::replace_copy(word.begin(), word.end(), digits.data(), ',', '.');
  double value = 0.0;
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  if (end != last || std::isinf(value)) return std::nullopt;
  if (error == std::errc()) return value;
  const bool is_tiny = word.find('-', 1) != std::string_view::npos;
  return is_tiny ? 0.0 : std::numeric_limits<double>::max();
}

MapText::MapText(const std::filesystem::path& path) : path_(path.string()) {
  if (file_.open(path, std::ios::in | std::ios::binary) == nullptr) throw InputError(path_ + ": cannot be read");
  std::string start(3, ' ');
  file_.sgetn(start.data(), std::ssize(start));
  if (start != "\xef\xbb\xbf") file_.pubseekpos(0);
}

void MapText::fail_at(int line, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", path_, line, cause));
}

int MapText::next_letter() {
  const int letter = file_.sbumpc();
  if (letter != '\r' && letter != '\n') return letter;
  if (letter == '\r' && file_.sgetc() == '\n') file_.sbumpc();
  ++next_line_;
  return '\n';
}

bool MapText::read_line(std::string& line) {
  line.clear();
  if (file_.sgetc() == end_of_file) return false;
  line_ = next_line_;
  for (int letter = next_letter(); letter != '\n' && letter != end_of_file; letter = next_letter()) {
    if (line.size() == longest_line) fail("this line is too long for a row of a map");
    line.push_back(static_cast<char>(letter));
  }
  return true;
}

bool MapText::read_word(std::string& word) {
  word.clear();
  int letter = next_letter();
  while (parts_words(letter)) letter = next_letter();
  if (letter == end_of_file) return false;
  line_ = next_line_;
  for (; letter != end_of_file && !parts_words(letter); letter = next_letter()) {
    if (word.size() <= longest_number) word.push_back(static_cast<char>(letter));
  }
  return true;
}

double MapText::number(std::string_view word) {
  const std::optional<double> value = map_number(word);
  if (!value)
    fail(fmt::format("expected a number in metres, with no unit or grouping, but found {}", quoted_word(word)));
  const auto mark = std::ranges::find_if(word, [](char letter) { return letter == '.' || letter == ','; });
  if (mark == word.end()) return *value;
  if (decimal_mark_ == 0) decimal_mark_ = *mark;
  if (*mark != decimal_mark_) {
    fail(fmt::format("{} has another decimal mark than the numbers before it; use one, and do not group thousands",
                     quoted_word(word)));
  }
  return *value;
}

double MapText::height(std::string_view word, double no_data) {
  const double value = number(word);
  const bool is_marked = std::abs(value - no_data) <= std::numeric_limits<float>::epsilon() * std::abs(no_data);
  return std::abs(value) < huge && !is_marked ? value + 0.0 : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace meniscus
