#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "map_formats.hpp"
#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

constexpr std::string_view points_remedy =
    "a map is a table of heights with a row for each y, so grid the points first, with gdal_translate or gdal_grid";

/// The separator that makes a row of numbers of this line.
std::optional<char> separator_of(std::string_view line) {
  for (const char separator : cell_separators) {
    const Cells cells(line, separator);
    if (line.find(separator) != std::string_view::npos && cells.numbers() == cells.words.size()) return separator;
  }
  return table_number(line) ? std::optional(';') : std::nullopt;
}

/// Whether the words that it is given are 0, 1, 2 and so on, or 1, 2, 3, as labels are.
class Numbering {
 public:
  void add(std::string_view word) {
    if (count_ == 0 && word == "1") first_ = 1;
    holds_ = holds_ && word == std::to_string(first_ + count_);
    ++count_;
  }
  bool holds() const { return holds_; }
  /// Two such numbers could be chance.
  bool is_evident() const { return holds_ && count_ > 2; }

 private:
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  bool holds_ = true;
};

Numbering numbering_of(const Words& words) {
  Numbering numbering;
  for (const std::string_view word : words) numbering.add(word);
  return numbering;
}

bool names_coordinates(const Words& words) {
  const auto has = [&](const Words& names) {
    return std::ranges::any_of(words, [&](std::string_view word) {
      return std::ranges::count(names, lower_case(word.substr(0, word.find_first_of(" ([_")))) > 0;
    });
  };
  return has({"x", "easting", "lon", "longitude"}) && has({"y", "northing", "lat", "latitude"});
}

/// From one row to the next, a map's first two columns change alike. Labels and coordinates change on their own.
class ColumnChanges {
 public:
  void add(const std::vector<double>& row) {
    if (row.size() < 2) return;
    const double first = row[0] - last_[0];
    const double second = row[1] - last_[1];
    last_ = {row[0], row[1]};
    if (std::isnan(first + second)) return;
    unlike_ += std::abs(first - second);
    total_ += std::abs(first) + std::abs(second);
  }
  bool are_equal() const { return unlike_ == 0.0; }
  bool are_unrelated() const { return 3.0 * unlike_ > total_; }

 private:
  std::array<double, 2> last_ = {std::nan(""), std::nan("")};
  double unlike_ = 0.0;
  double total_ = 0.0;
};

class CsvMap final : public MapReader {
 public:
  explicit CsvMap(const std::filesystem::path& path) : text_(path) {
    std::vector<std::pair<int, std::string>> titles;
    while (next_line() && !separator_of(line_) && titles.size() < max_title_lines) {
      titles.emplace_back(text_.line(), line_);
    }
    const std::optional<char> separator = line_.empty() ? std::nullopt : separator_of(line_);
    if (!separator) fail_without_numbers(titles);
    separator_ = *separator;
    pass_column_numbers();
    const Cells first(line_, separator_);
    margin_ = first.margin;
    columns_ = first.words.size();
    first_line_ = text_.line();
    for (const auto& [number, title] : titles) require_title(number, Cells(title, separator_));
    if (!titles.empty() && !has_row_labels_)
      has_row_labels_ = leaves_corner_empty(Cells(titles.back().second, separator_));
    first_row_counts_ = !has_row_labels_ && numbering_of(first.words).is_evident();
  }

  bool read_row(std::vector<double>& row) override {
    if (rows_ > 0 && !next_line()) {
      refuse_labels_and_points();
      return false;
    }
    const Cells cells(line_, separator_);
    if (cells.margin != margin_ || cells.words.size() != columns_) {
      text_.fail(
          fmt::format("this row fills columns {} to {}, but the first fills {} to {}; a map is a full table of "
                      "heights, with no labels",
                      cells.margin + 1, cells.margin + cells.words.size(), margin_ + 1, margin_ + columns_));
    }
    first_column_.add(cells.words.front());
    if (has_row_labels_ && !first_column_.holds()) {
      text_.fail("the first column has no title, as a column of labels has, but does not number the rows; remove it");
    }
    row.clear();
    for (std::size_t i = has_row_labels_ ? 1 : 0; i < columns_; ++i) row.push_back(height(cells.words[i]));
    changes_.add(row);
    if (++rows_ == 2) refuse_column_numbers(row);
    return true;
  }

 private:
  /// Passes over comments and empty rows.
  bool next_line() {
    while (text_.read_line(line_)) {
      if (!is_blank_row(line_)) return true;
    }
    return false;
  }

  /// A data frame is saved with ",0,1,2" above rows that start with their own number.
  void pass_column_numbers() {
    const Cells labels(line_, separator_);
    if (labels.margin == 0 || !numbering_of(labels.words).holds()) return;
    const std::size_t margin = labels.margin;
    if (!next_line() || Cells(line_, separator_).margin + 1 != margin) {
      text_.fail("the row above seems to number the columns; remove it, or write its heights with decimals");
    }
    has_row_labels_ = true;
  }

  /// Whether the titles of the columns are those of a data frame, whose first column holds the rows' numbers.
  bool leaves_corner_empty(const Cells& titles) const {
    const bool is_numbered = numbering_of({Cells(line_, separator_).words.front()}).holds();
    const bool names_each =
        titles.words.size() + 1 == columns_ && (titles.margin == margin_ + 1 || line_.starts_with('"'));
    return is_numbered && names_each;
  }

  double height(std::string_view word) {
    if (word.empty()) text_.fail("this row has an empty cell; give a height, or -9999 for no data");
    return text_.height(word, separator_);
  }

  [[noreturn]] void fail_without_numbers(const std::vector<std::pair<int, std::string>>& lines) const {
    if (lines.empty()) text_.fail("holds no heights");
    text_.fail_at(lines.back().first,
                  fmt::format("expected a row of plain numbers, with no labels, units or grouping, but found {}",
                              quoted_word(lines.back().second)));
  }

  /// A first row with a fault must not pass for a title.
  void require_title(int line, const Cells& cells) const {
    const std::vector<std::string_view>& words = cells.words;
    if (columns_ <= 4 && names_coordinates(words)) {
      text_.fail_at(line, fmt::format("this is a list of points; {}", points_remedy));
    }
    if (!table_number(words.front()) && (words.size() != columns_ || cells.numbers() == 0)) return;
    const auto culprit = std::ranges::find(words, std::optional<double>(), table_number);
    text_.fail_at(line,
                  fmt::format("this row mixes numbers with {}; make it all heights, or start it with \"# \" as a title",
                              culprit->empty() ? "an empty cell" : quoted_word(*culprit)));
  }

  /// Unless the second row rises by whole metres too, as on a ramp.
  void refuse_column_numbers(const std::vector<double>& second) const {
    const bool is_ramp =
        second[0] == std::floor(second[0]) &&
        std::ranges::adjacent_find(second, [](double a, double b) { return b != a + 1.0; }) == second.end();
    if (!first_row_counts_ || is_ramp) return;
    text_.fail_at(first_line_, "this row seems to number the columns; remove it, or write its heights with decimals");
  }

  void refuse_labels_and_points() const {
    if (!has_row_labels_ && first_column_.is_evident() && !changes_.are_equal()) {
      text_.fail_at(first_line_,
                    "the first column seems to number the rows; remove it, or write its heights with decimals");
    }
    if (columns_ - (has_row_labels_ ? 1 : 0) == 3 && rows_ > 3 && changes_.are_unrelated()) {
      text_.fail_at(first_line_, fmt::format("this seems to be a list of points x, y, z; {}. If it is a map of three "
                                             "columns, give it the header of an ESRI grid",
                                             points_remedy));
    }
  }

  MapText text_;
  std::string line_;
  char separator_ = ',';
  std::size_t margin_ = 0;
  std::size_t columns_ = 0;  ///< with that of the labels
  std::size_t rows_ = 0;
  int first_line_ = 0;
  bool has_row_labels_ = false;
  bool first_row_counts_ = false;
  Numbering first_column_;
  ColumnChanges changes_;
};

}  // namespace

std::unique_ptr<MapReader> open_csv_map(const std::filesystem::path& path) { return std::make_unique<CsvMap>(path); }

}  // namespace meniscus
