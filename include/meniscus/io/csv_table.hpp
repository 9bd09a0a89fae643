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
  /// Drops the rows after `moment`. A file with other columns is then set aside as `<name>_until_step_<step>.csv`.
  void cut_back(const Moment& moment);
  bool is_started() const { return std::filesystem::exists(path_); }

  /// Numbers get 17 significant digits. The rows reach the file at once and together.
  void append(const std::vector<Row>& rows);
  void sync();

 private:
  double time_of(std::string_view row) const;

  std::filesystem::path path_;
  std::string header_;
  std::ptrdiff_t time_column_;
  std::optional<GrowingFile> file_;
};

}  // namespace meniscus
