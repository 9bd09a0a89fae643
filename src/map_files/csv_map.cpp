#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "map_formats.hpp"
#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

std::string_view stripped(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// The cells of a line, without the empty ones at its ends.
struct Cells {
  std::size_t margin = 0;  ///< empty cells on the left
  std::vector<std::string_view> words;

  Cells(std::string_view line, char separator) {
    bool in_quotes = false;
    for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
      if (end < line.size() && line[end] == '"') in_quotes = !in_quotes;
      if (end < line.size() && (line[end] != separator || in_quotes)) continue;
      const std::string_view word = stripped(line.substr(start, end - start), " \t\"");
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

  std::size_t numbers() const {
    return std::ranges::count_if(words, [](std::string_view word) { return map_number(word).has_value(); });
  }

  /// Whether they are 0, 1, 2 and so on, or 1, 2, 3.
  bool count_up() const {
    const std::size_t first = words.front() == "1" ? 1 : 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] != std::to_string(first + i)) return false;
    }
    return words.size() > 2;
  }
};

/// The separator that makes a row of numbers of this line. A comma may be a decimal mark, so it comes late.
std::optional<char> separator_of(std::string_view line) {
  for (const char separator : {';', '\t', '|', ',', ' '}) {
    const Cells cells(line, separator);
    if (line.find(separator) != std::string_view::npos && cells.numbers() == cells.words.size()) return separator;
  }
  return map_number(line) ? std::optional(';') : std::nullopt;
}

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
    const Cells first(line_, separator_);
    margin_ = first.margin;
    columns_ = first.words.size();
    for (const auto& [number, title] : titles) require_title(number, Cells(title, separator_));
    if (first.count_up()) counting_line_ = text_.line();
  }

  bool read_row(std::vector<double>& row) override {
    if (rows_ > 0 && !next_line()) return false;
    if (++rows_ == 2) refuse_column_numbers();
    const Cells cells(line_, separator_);
    if (cells.margin != margin_ || cells.words.size() != columns_) {
      text_.fail(
          fmt::format("this row fills columns {} to {}, but the first fills {} to {}; a map is a full table of "
                      "heights, with no labels",
                      cells.margin + 1, cells.margin + cells.words.size(), margin_ + 1, margin_ + columns_));
    }
    row.clear();
    for (const std::string_view word : cells.words) row.push_back(height(word));
    return true;
  }

 private:
  /// Passes over comments and empty rows.
  bool next_line() {
    while (text_.read_line(line_)) {
      const std::string_view content = stripped(line_, " \t,;|\"");
      const bool is_comment = content == "#" || content.starts_with("# ");  // but "#N/A" is a spreadsheet's error
      if (!content.empty() && !is_comment) return true;
    }
    return false;
  }

  double height(std::string_view word) {
    if (word.empty()) text_.fail("this row has an empty cell; give a height, or -9999 for no data");
    if (separator_ == ',' && word.find(',') != std::string_view::npos) {
      text_.fail(
          fmt::format("the comma in {} may group thousands or mark decimals; use a decimal point, or save with "
                      "semicolons",
                      quoted_word(word)));
    }
    return text_.height(word);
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
    if (words.size() == 3 && columns_ == 3 && equal_ignoring_case(words[0], "x") &&
        equal_ignoring_case(words[1], "y")) {
      text_.fail_at(line, "this is a list of points; a map is a table of heights, with a row for each y");
    }
    if (!map_number(words.front()) && (words.size() != columns_ || cells.numbers() == 0)) return;
    const auto culprit = std::ranges::find(words, std::optional<double>(), map_number);
    text_.fail_at(line,
                  fmt::format("this row mixes numbers with {}; make it all heights, or start it with \"# \" as a title",
                              culprit->empty() ? "an empty cell" : quoted_word(*culprit)));
  }

  void refuse_column_numbers() const {
    if (counting_line_ == 0 || line_.find_first_of(separator_ == ',' ? "." : ".,") == std::string::npos) return;
    text_.fail_at(counting_line_,
                  "this row seems to number the columns; remove it, or write its heights with decimals");
  }

  MapText text_;
  std::string line_;
  char separator_ = ',';
  std::size_t margin_ = 0;
  std::size_t columns_ = 0;
  std::size_t rows_ = 0;
  int counting_line_ = 0;  ///< of the first row, if that counts up
};

}  // namespace

std::unique_ptr<MapReader> open_csv_map(const std::filesystem::path& path) { return std::make_unique<CsvMap>(path); }

}  // namespace meniscus
