#include "meniscus/io/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

std::string field(double number) { return fmt::format("{:.17g}", number); }

/// A spreadsheet would run a text that starts like a formula, so that gets an apostrophe. So does one with apostrophes
/// before such a start, which lets a reader take one off.
std::string inert(const std::string& text) {
  const std::size_t start = text.find_first_not_of("' ");
  const bool is_formula = start != std::string::npos && text.find_first_of("=+-@") == start;
  return is_formula ? '\'' + text : text;
}

/// Quoted as in RFC 4180, where that is needed. Some readers take a bare # for the start of a comment, and some
/// spreadsheets a semicolon for that of a cell.
std::string field(const std::string& text) {
  if (text.find_first_of(",;\"#\r\n") == std::string::npos) return inert(text);
  std::string quoted = "\"";
  for (const char letter : inert(text)) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string line(const CsvTable::Row& row) {
  std::string text;
  for (const auto& cell : row) text += std::visit([](const auto& value) { return field(value); }, cell) + ',';
  text.back() = '\n';
  return text;
}

}  // namespace

CsvTable::CsvTable(fs::path path, const std::vector<std::string>& columns)
    : path_(std::move(path)),
      columns_(columns.begin(), columns.end()),
      header_(line(columns_)),
      time_column_(std::ranges::find(columns, "time") - columns.begin()) {}

double CsvTable::time_of(std::string_view row) const {
  for (std::ptrdiff_t column = 0; column < time_column_; ++column) row.remove_prefix(row.find(',') + 1);
  return leading_number(row);
}

std::string CsvTable::header_in_file() const {
  std::string header;
  std::getline(std::ifstream(path_, std::ios::binary), header);
  return header;
}

bool CsvTable::starts_with_its_columns() const {
  return (header_in_file() + ',').starts_with(header_.substr(0, header_.size() - 1) + ',');
}

std::vector<std::string> CsvTable::lines_at(double time) const {
  std::vector<std::string> lines;
  std::ifstream text(path_, std::ios::binary);
  for (std::string row; std::getline(text, row) && !text.eof();) {
    if (time_of(row) == time) lines.push_back(row);
  }
  return lines;
}

std::map<std::string, double> CsvTable::numbers_at(double time) const {
  const std::vector<std::string> lines = lines_at(time);
  if (lines.empty()) return {};
  const std::string header = header_in_file();
  const Words names = split(header, ',');
  const Words cells = split(lines.front(), ',');
  std::map<std::string, double> numbers;
  for (std::size_t i = 0; i < std::min(names.size(), cells.size()); ++i)
    numbers.emplace(names[i], leading_number(cells[i]));
  return numbers;
}

void CsvTable::cut_back(double time) {
  file_.reset();
  bool has_reached = false;
  GrowingFile::cut_back(path_, header_in_file() + '\n', "", [&](std::string_view row) {
    const bool is_at_time = time_of(row) == time;
    has_reached |= is_at_time;
    return is_at_time || !has_reached;
  });
}

bool CsvTable::widen() const {
  const std::string header = header_in_file() + '\n';
  for (Row leading = columns_; !leading.empty(); leading.pop_back()) {
    if (line(leading) != header) continue;
    if (leading.size() < columns_.size()) add_empty_cells(columns_.size() - leading.size());
    return true;
  }
  return false;
}

void CsvTable::add_empty_cells(std::size_t count) const {
  constexpr std::size_t batch_bytes = 1 << 20;
  Draft wider(path_);
  std::ifstream text(path_, std::ios::binary);
  std::string row;
  std::getline(text, row);
  std::string batch = header_;
  while (std::getline(text, row)) {
    batch += row.append(count, ',') + '\n';
    if (batch.size() > batch_bytes) wider.file().write(wider.file().size(), std::exchange(batch, {}));
  }
  if (!text.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + path_.string());
  wider.file().write(wider.file().size(), batch);
  wider.publish();
}

void CsvTable::append(const std::vector<Row>& rows) {
  if (rows.empty()) return;
  if (!file_) file_.emplace(path_, header_, "");
  std::string lines;
  for (const Row& row : rows) lines += line(row);
  file_->append(lines);
}

void CsvTable::sync() {
  if (file_) file_->sync();
}

}  // namespace meniscus
