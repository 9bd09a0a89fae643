#include "meniscus/map_files/map_file.hpp"

#include <fmt/core.h>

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

}  // namespace

std::unique_ptr<MapReader> open_map(const fs::path& path) {
  const std::string start = start_of(path);
  if (start.starts_with("\x89PNG")) return open_png_map(path);
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) fail(path, "is in UTF-16; save it as UTF-8");
  if (start.find('\0') != std::string::npos) {
    fail(path,
         "is not a PNG, a CSV or an ESRI ASCII grid; export it as one (gdal_translate -of AAIGrid for a GeoTIFF)");
  }
  return has_esri_header(start) ? open_esri_map(path) : open_csv_map(path);
}

void MapSurvey::add_row(const std::vector<double>& row) {
  if (rows++ == 0) {
    columns = static_cast<int>(row.size());
    lowest = std::numeric_limits<double>::infinity();
    highest = -lowest;
  }
  for (const double value : row) {
    checksum = hashed_id(checksum, std::bit_cast<std::uint64_t>(value));
    if (std::isnan(value)) ++gaps;
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
  }
}

MapSurvey survey_map(const fs::path& path) {
  const std::unique_ptr<MapReader> reader = open_map(path);
  MapSurvey survey;
  survey.is_image = reader->is_image();
  survey.place = reader->place();
  for (std::vector<double> row; reader->read_row(row);) {
    survey.add_row(row);
    if (std::max(survey.rows, survey.columns) > max_map_side) {
      fail(path, fmt::format("has more than {} rows or columns; make it coarser", max_map_side));
    }
  }
  if (survey.lowest > survey.highest) fail(path, "every value is marked as missing");
  return survey;
}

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
