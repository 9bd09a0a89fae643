#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace meniscus {

// A map is a table of values in a GeoTIFF, PNG, CSV or ESRI ASCII file. It is read a row at a time, so it need not fit
// in memory. Rows run from north to south, and a value is NaN where the map has no data.
// Every fault is an InputError that starts with the path, and the line if there is one.

inline constexpr int max_map_side = 1'000'000;

/// Where a map with coordinates lies, along x and y.
struct MapPlace {
  enum class Unit { unnamed, metres, degrees, feet };

  std::array<double, 2> corner = {0.0, 0.0};  ///< the south-west one
  std::array<double, 2> pixel = {0.0, 0.0};
  std::array<int, 2> pixels = {0, 0};
  Unit unit = Unit::unnamed;

  double length(int axis) const { return pixels.at(axis) * pixel.at(axis); }
};

/// The pixels from `begin` up to but not including `end`, counted from the south-west.
struct MapWindow {
  std::array<int, 2> begin = {0, 0};
  std::array<int, 2> end = {0, 0};
};

class MapReader {
 public:
  virtual ~MapReader() = default;

  /// Replaces `row` with the next one, or returns false after the last. All rows are equally long.
  virtual bool read_row(std::vector<double>& row) = 0;
  /// Of the whole map.
  virtual std::optional<MapPlace> place() const { return std::nullopt; }
  /// Such as "EPSG:32756", or else its well-known text. Empty if the map names none.
  virtual std::string projection() const { return {}; }
  /// Whether the values are shades, from 0 for black to 1 for white.
  virtual bool is_image() const { return false; }
};

/// The contents of the file decide its format. Only a map with coordinates takes a window.
std::unique_ptr<MapReader> open_map(const std::filesystem::path& path, const std::optional<MapWindow>& window = {});

/// Whether two texts name the same projection, whatever their heights count from. Throws an InputError for a text
/// that names none.
bool is_same_projection(const std::string& one, const std::string& other);

/// What one pass over a map or its window finds.
struct MapSurvey {
  int columns = 0;
  int rows = 0;
  double lowest = 0.0;
  double highest = 0.0;
  double second_lowest = 0.0;  ///< infinite if all values are the same
  std::int64_t gaps = 0;       ///< pixels with no data
  std::uint64_t checksum = 0;  ///< of the values, however they are spelled
  bool is_image = false;

  double pixels() const { return static_cast<double>(columns) * rows; }
  void add_row(const std::vector<double>& row);
};

MapSurvey survey_map(const std::filesystem::path& path, const std::optional<MapWindow>& window = {});

/// How a grid's cells lie on a map's pixels along one axis. Places count pixels from the west or the south.
struct MapAxis {
  double from = 0.0;  ///< the place of the grid's first edge
  double to = 0.0;    ///< and of its last
  int cells = 1;
  int pixels = 1;

  double pixels_per_cell() const { return (to - from) / cells; }
  /// The place that lies this many cells from the grid's first edge. One that is whole but for rounding is made so.
  double place(double cell) const;
  bool has_centre_of(int cell) const { return place(cell + 0.5) >= 0.0 && place(cell + 0.5) <= pixels; }
  /// The pixel that holds the centre of a cell, or the nearest.
  int pixel_under(int cell) const;
};

/// The part of a map that a grid needs, which has been found sound.
struct MapFile {
  std::filesystem::path path;
  std::optional<MapWindow> window;
  MapSurvey survey;
  std::array<MapAxis, 2> axes;
  std::array<double, 2> scale = {0.0, 1.0};  ///< what the file's 0 and 1, an image's black and white, stand for in SI

  double height_of(double value) const { return scale[0] + value * (scale[1] - scale[0]); }
  double lowest() const;
  double highest() const;
};

/// The rows of a surveyed map, in SI. It fails if the file has changed since the survey.
class HeightRows {
 public:
  explicit HeightRows(const MapFile& map) : map_(map), reader_(open_map(map.path, map.window)) {}

  /// Call it once for each row.
  const std::vector<double>& next();

 private:
  const MapFile& map_;
  std::unique_ptr<MapReader> reader_;
  MapSurvey seen_;
  std::vector<double> row_;
};

}  // namespace meniscus
