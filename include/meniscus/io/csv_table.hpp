#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "meniscus/io/files.hpp"
#include "meniscus/io/moment.hpp"

namespace meniscus {

/// A table with a column "time", before which there are only numbers. It serves one rank.
class CsvTable {
 public:
  using Row = std::vector<std::variant<double, std::string>>;

  /// The file is made with the first rows.
  CsvTable(std::filesystem::path path, const std::vector<std::string>& columns);

  /// Whether the file holds a row at exactly this time.
  bool has_row_at(double time) const;
  /// Drops the rows after `moment`. If the file lacks only the last columns, its rows get empty cells for them. One
  /// with other columns is set aside as `<name>_until_step_<step>.csv`.
  void cut_back(const Moment& moment);
  bool is_started() const { return std::filesystem::exists(path_); }

  /// Numbers get 17 significant digits. The rows reach the file at once and together.
  void append(const std::vector<Row>& rows);
  void sync();

 private:
  double time_of(std::string_view row) const;
  /// How many of the columns a header has, if it has the first ones and no other.
  std::optional<std::size_t> leading_columns_in(std::string_view header) const;
  void add_empty_cells(std::size_t count) const;

  std::filesystem::path path_;
  Row columns_;
  std::string header_;
  std::ptrdiff_t time_column_;
  std::optional<GrowingFile> file_;
};

}  // namespace meniscus
