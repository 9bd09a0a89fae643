#include "meniscus/map_files/map_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <limits>
#include <system_error>

#include "map_formats.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/id.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

std::string start_of(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) fail(path, "cannot be read: " + error.message());
  if (!fs::is_regular_file(status)) fail(path, "is not a plain file");
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(path, "cannot be read: " + std::generic_category().message(errno));
  std::string start(4096, '\0');
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

/// Such as -99 or -999.9, which some surveys write for no data, but which could be a depth of the sea.
bool is_row_of_nines(double value) {
  return value <= -99.0 && fmt::format("{:.7g}", -value).find_first_not_of("9.") == std::string::npos;
}

void require_no_stray_mark(const fs::path& path, const MapSurvey& survey) {
  const bool stands_apart = survey.second_lowest - survey.lowest > std::abs(survey.highest - survey.second_lowest);
  if (!stands_apart || !is_row_of_nines(survey.lowest)) return;
  fail(path, fmt::format("{:g} lies far below the other values, and seems to mark missing data; write NaN in its "
                         "place, or declare it as the no-data value",
                         survey.lowest));
}

}  // namespace

std::unique_ptr<MapReader> open_map(const fs::path& path, const std::optional<MapWindow>& window) {
  using namespace std::string_view_literals;
  const std::string start = start_of(path);
  if (start.starts_with("\x89PNG")) return open_png_map(path);
  for (const std::string_view tiff : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (start.starts_with(tiff)) return open_geotiff_map(path, window);
  }
  const std::string text = decoded_text(start);
  if (text.find('\0') != std::string::npos) {
    fail(path, "is not a GeoTIFF, a PNG, a CSV or an ESRI ASCII grid; convert it with: gdal_translate IN OUT.tif");
  }
  return has_esri_header(text) ? open_esri_map(path, window) : open_csv_map(path);
}

void MapSurvey::add_row(const std::vector<double>& row) {
  if (rows++ == 0) {
    columns = static_cast<int>(row.size());
    lowest = second_lowest = std::numeric_limits<double>::infinity();
    highest = -lowest;
  }
  for (const double value : row) {
    checksum = hashed_id(checksum, std::bit_cast<std::uint64_t>(value));
    if (std::isnan(value)) ++gaps;
    if (value < second_lowest && value != lowest) second_lowest = std::max(value, lowest);
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
  }
}

MapSurvey survey_map(const fs::path& path, const std::optional<MapWindow>& window) {
  const std::unique_ptr<MapReader> reader = open_map(path, window);
  MapSurvey survey;
  survey.is_image = reader->is_image();
  for (std::vector<double> row; reader->read_row(row);) {
    survey.add_row(row);
    if (std::max(survey.rows, survey.columns) > max_map_side) {
      fail(path, fmt::format("has more than {} rows or columns; make it coarser", max_map_side));
    }
  }
  if (survey.lowest > survey.highest) fail(path, "every value within the domain is marked as missing");
  require_no_stray_mark(path, survey);
  return survey;
}

double MapAxis::place(double cell) const {
  const double exact = from + cell * (to - from) / cells;
  return std::abs(exact - std::round(exact)) < 1e-9 ? std::round(exact) : exact;
}

int MapAxis::pixel_under(int cell) const { return static_cast<int>(std::clamp(place(cell + 0.5), 0.0, pixels - 1.0)); }

double MapFile::lowest() const { return std::min(height_of(survey.lowest), height_of(survey.highest)); }
double MapFile::highest() const { return std::max(height_of(survey.lowest), height_of(survey.highest)); }

const std::vector<double>& HeightRows::next() {
  const MapSurvey& known = map_.survey;
  const bool is_sound = reader_->read_row(row_) && std::ssize(row_) == known.columns;
  seen_.add_row(row_);
  if (!is_sound || (seen_.rows == known.rows && seen_.checksum != known.checksum)) {
    fail(map_.path, "changed while it was being read; run again");
  }
  for (double& value : row_) value = map_.height_of(value);
  return row_;
}

}  // namespace meniscus
