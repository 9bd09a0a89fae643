#include <fmt/format.h>

#include <algorithm>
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

bool parts_words(int letter) {
  return letter == ' ' || letter == '\n' || letter == '\t' || letter == ';' || letter == '\x1a';
}

}  // namespace

double unless_missing(double value, double no_data) {
  // The limits of 16-bit integers, and rows of nines.
  constexpr double marks[] = {-32768.0, -32767.0, 32767.0, 65535.0, -99999.0, -999999.0, -9999999.0};
  const bool is_marked = std::abs(value - no_data) <= std::numeric_limits<float>::epsilon() * std::abs(no_data) ||
                         std::ranges::find(marks, value) != std::end(marks);
  return std::abs(value) < huge && !is_marked ? value + 0.0 : std::numeric_limits<double>::quiet_NaN();
}

MapText::MapText(const std::filesystem::path& path)
    : path_(path.string()), file_(path, std::ios::binary), text_(*file_.rdbuf()) {
  if (!file_) throw InputError(path_ + ": cannot be read");
}

void MapText::fail_at(int line, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", path_, line, cause));
}

int MapText::next_letter() {
  const int letter = text_.sbumpc();
  if (letter == '\n') ++next_line_;
  return letter;
}

bool MapText::read_line(std::string& line) {
  line.clear();
  if (text_.sgetc() == end_of_file) return false;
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

double MapText::height(std::string_view word, char separator, double no_data) {
  try {
    return unless_missing(numbers_.read(word, separator), no_data);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

}  // namespace meniscus
