#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "meniscus/map_files/map_file.hpp"

namespace meniscus {

std::unique_ptr<MapReader> open_png_map(const std::filesystem::path& path);
std::unique_ptr<MapReader> open_csv_map(const std::filesystem::path& path);
std::unique_ptr<MapReader> open_esri_map(const std::filesystem::path& path);
/// Whether the first lines of a text hold the header of an ESRI grid.
bool has_esri_header(std::string_view start);

/// Lines of titles that may stand above a map's numbers.
inline constexpr int max_title_lines = 100;

/// A number with a decimal point or a decimal comma, or NaN.
std::optional<double> map_number(std::string_view word);

/// The text of a map, with any line endings.
class MapText {
 public:
  explicit MapText(const std::filesystem::path& path);

  /// Return false at the end of the file.
  bool read_line(std::string& line);
  bool read_word(std::string& word);

  /// A number whose decimal mark is that of the numbers before it.
  double number(std::string_view word);
  /// The same, but NaN for the marks of missing data.
  double height(std::string_view word, double no_data = usual_no_data);

  /// Of the last line or word that was read.
  int line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(int line, std::string_view cause) const;

  static constexpr double usual_no_data = -9999.0;

 private:
  /// Every line ending comes as one '\n'.
  int next_letter();

  std::string path_;
  std::filebuf file_;
  int line_ = 1;
  int next_line_ = 1;
  char decimal_mark_ = 0;
};

}  // namespace meniscus
