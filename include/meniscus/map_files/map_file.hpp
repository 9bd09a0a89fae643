#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace meniscus {

// A map is a table of heights in a PNG, CSV or ESRI ASCII file. It is read a row at a time, so it need not fit in
// memory. Rows run from north to south, and a value is NaN where the map has no data.
// Every fault is an InputError that starts with the path, and the line if there is one.

inline constexpr int max_map_side = 1'000'000;

/// Where an ESRI grid lies, in m.
struct MapPlace {
  std::array<double, 2> corner = {0.0, 0.0};  ///< the south-west one
  std::array<double, 2> pixel = {0.0, 0.0};
};

class MapReader {
 public:
  virtual ~MapReader() = default;

  /// Replaces `row` with the next one, or returns false after the last. All rows are equally long.
  virtual bool read_row(std::vector<double>& row) = 0;
  virtual std::optional<MapPlace> place() const { return std::nullopt; }
  /// Whether the values are shades, from 0 for black to 1 for white.
  virtual bool is_image() const { return false; }
};

/// The contents of the file decide its format.
std::unique_ptr<MapReader> open_map(const std::filesystem::path& path);

/// What one pass over a map finds.
struct MapSurvey {
  int columns = 0;
  int rows = 0;
  double lowest = 0.0;
  double highest = 0.0;
  std::int64_t gaps = 0;       ///< pixels with no data
  std::uint64_t checksum = 0;  ///< of the values, however they are spelled
  bool is_image = false;
  std::optional<MapPlace> place;

  double pixels() const { return static_cast<double>(columns) * rows; }
  void add_row(const std::vector<double>& row);
};

MapSurvey survey_map(const std::filesystem::path& path);

/// A map that has been found sound.
struct MapFile {
  std::filesystem::path path;
  MapSurvey survey;
  std::array<double, 2> shades = {0.0, 1.0};  ///< the heights of an image's black and white

  double height_of(double value) const { return survey.is_image ? shades[0] + value * (shades[1] - shades[0]) : value; }
  double lowest() const;
  double highest() const;
};

/// The pixel that holds the centre of a cell, when as many of each are stretched over one length.
inline int pixel_under(int cell, int cells, int pixels) { return static_cast<int>((cell + 0.5) * pixels / cells); }

/// The rows of a surveyed map, as heights. It fails if the file has changed since the survey.
class HeightRows {
 public:
  explicit HeightRows(const MapFile& map) : map_(map), reader_(open_map(map.path)) {}

  /// Call it once for each row.
  const std::vector<double>& next();

 private:
  const MapFile& map_;
  std::unique_ptr<MapReader> reader_;
  MapSurvey seen_;
  std::vector<double> row_;
};

}  // namespace meniscus
