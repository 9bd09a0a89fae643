#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "meniscus/io/files.hpp"

namespace meniscus {

/// A table with a column "time", before which there are only numbers. It serves one rank.
class CsvTable {
 public:
  using Row = std::vector<std::variant<double, std::string>>;

  /// The file is made with the first rows.
  CsvTable(std::filesystem::path path, const std::vector<std::string>& columns);

  const std::filesystem::path& path() const { return path_; }
  bool is_started() const { return std::filesystem::exists(path_); }
  /// Whether the file's first columns are this table's.
  bool starts_with_its_columns() const;

  /// The whole lines of the file that are at exactly this time.
  std::vector<std::string> lines_at(double time) const;
  /// The first of them by the file's own columns, for a table of numbers; or nothing.
  std::map<std::string, double> numbers_at(double time) const;

  /// Drops what follows the lines at this time.
  void cut_back(double time);
  /// If the file lacks only the last columns, its rows get empty cells for them. Returns whether it then has them all.
  bool widen() const;

  /// Numbers get 17 significant digits. The rows reach the file at once and together.
  void append(const std::vector<Row>& rows);
  void sync();

 private:
  std::string header_in_file() const;
  double time_of(std::string_view row) const;
  void add_empty_cells(std::size_t count) const;

  std::filesystem::path path_;
  Row columns_;
  std::string header_;
  std::ptrdiff_t time_column_;
  std::optional<GrowingFile> file_;
};

}  // namespace meniscus
