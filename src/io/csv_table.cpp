#include "meniscus/io/csv_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

namespace meniscus {
namespace {

namespace fs = std::filesystem;

std::string field(double number) { return fmt::format("{:.17g}", number); }

/// Quoted as in RFC 4180, where that is needed. Some readers take a bare # for the start of a comment.
std::string field(const std::string& text) {
  if (text.find_first_of(",\"#\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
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

bool CsvTable::has_row_at(double time) const {
  std::ifstream text(path_);
  for (std::string row; std::getline(text, row);) {
    if (time_of(row) == time) return true;
  }
  return false;
}

std::optional<std::size_t> CsvTable::leading_columns_in(std::string_view header) const {
  for (Row leading = columns_; !leading.empty(); leading.pop_back()) {
    if (line(leading) == header) return leading.size();
  }
  return std::nullopt;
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

void CsvTable::cut_back(const Moment& moment) {
  file_.reset();
  if (!is_started()) return;
  std::string old_header;
  std::getline(std::ifstream(path_), old_header);
  old_header += '\n';
  const auto is_kept = [&](std::string_view row) { return time_of(row) <= moment.time; };
  if (GrowingFile::cut_back(path_, old_header, "", is_kept) == 0) {
    fs::remove(path_);
  } else if (const std::optional<std::size_t> count = leading_columns_in(old_header)) {
    if (*count < columns_.size()) add_empty_cells(columns_.size() - *count);
  } else {
    fs::rename(path_, path_.parent_path() / fmt::format("{}_until_step_{}.csv", path_.stem().string(), moment.step));
  }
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
