#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "meniscus/core/decoded_text.hpp"
#include "meniscus/core/table_text.hpp"
#include "meniscus/map_files/map_file.hpp"

namespace meniscus {

std::unique_ptr<MapReader> open_png_map(const std::filesystem::path& path);
std::unique_ptr<MapReader> open_csv_map(const std::filesystem::path& path);
std::unique_ptr<MapReader> open_esri_map(const std::filesystem::path& path, const std::optional<MapWindow>& window);
std::unique_ptr<MapReader> open_geotiff_map(const std::filesystem::path& path, const std::optional<MapWindow>& window);
/// Whether the first lines of a text hold the header of an ESRI grid.
bool has_esri_header(std::string_view start);

/// A coordinate system, as a map names it.
struct Projection {
  std::string name;
  MapPlace::Unit unit = MapPlace::Unit::unnamed;
};

/// That of a well-known text, such as a .prj file holds; none if it cannot be read.
Projection projection_of(const std::string& text);

/// Lines of titles that may stand above a map's numbers.
inline constexpr int max_title_lines = 100;

/// The mark of missing data in a file that declares none.
inline constexpr double usual_no_data = -9999.0;

/// The value, or NaN if it is `no_data` or another mark of missing data that no height can be.
double unless_missing(double value, double no_data);

/// The text of a map.
class MapText {
 public:
  explicit MapText(const std::filesystem::path& path);

  /// Return false at the end of the file.
  bool read_line(std::string& line);
  bool read_word(std::string& word);

  /// A number whose decimal mark is that of the numbers before it, or NaN for the marks of missing data.
  double height(std::string_view word, char separator, double no_data = usual_no_data);

  /// Of the last line or word that was read.
  int line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(int line, std::string_view cause) const;

 private:
  int next_letter();

  std::string path_;
  std::ifstream file_;
  DecodedText text_;
  int line_ = 1;
  int next_line_ = 1;
  TableNumbers numbers_;
};

}  // namespace meniscus
