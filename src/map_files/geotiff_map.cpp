// Everything that goes through GDAL. Its library brings a hundred others, so it is loaded only when a map needs it.

#include <fmt/format.h>

#include "map_formats.hpp"
#include "meniscus/core/error.hpp"

#ifdef MENISCUS_GDAL_LIBRARY

#include <dlfcn.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <cmath>
#include <limits>

/// The function of that name in GDAL's C interface.
#define GDAL(name) reinterpret_cast<decltype(&(name))>(gdal_function(#name))

namespace meniscus {
namespace {

void* gdal_function(const char* name) {
  static void* const library = dlopen(MENISCUS_GDAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function != nullptr) return function;
  throw InputError("GeoTIFFs and projections need GDAL, but " MENISCUS_GDAL_LIBRARY " cannot be loaded; install it");
}

/// Its complaints are fetched for our messages, and not printed.
void start_gdal() {
  GDAL(CPLSetErrorHandler)(GDAL(CPLQuietErrorHandler));
  reinterpret_cast<void (*)()>(gdal_function("GDALRegister_GTiff"))();
}

using System = std::unique_ptr<void, void (*)(OGRSpatialReferenceH)>;

/// The horizontal part of "EPSG:n" or a well-known text, or null.
System system_of(std::string text) {
  start_gdal();
  System system(GDAL(OSRNewSpatialReference)(nullptr), GDAL(OSRDestroySpatialReference));
  const std::optional<int> code = lower_case(text).starts_with("epsg:") ? parse_digits(text.substr(5)) : std::nullopt;
  char* letters = text.data();
  const OGRErr error =
      code ? GDAL(OSRImportFromEPSG)(system.get(), *code) : GDAL(OSRImportFromWkt)(system.get(), &letters);
  if (error != OGRERR_NONE) return {nullptr, system.get_deleter()};
  GDAL(OSRDemoteTo2D)(system.get(), nullptr);
  GDAL(OSRSetAxisMappingStrategy)(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

class GeoTiffMap final : public MapReader {
 public:
  GeoTiffMap(const std::filesystem::path& path, const std::optional<MapWindow>& window) : path_(path.string()) {
    start_gdal();
    const char* const drivers[] = {"GTiff", nullptr};
    const std::string absolute = std::filesystem::absolute(path).string();
    file_ = {GDAL(GDALOpenEx)(absolute.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers, nullptr, nullptr),
             [](void* file) {
               GDAL(GDALClose)
               (file);
             }};
    if (!file_) fail_with_complaint();
    choose_band();
    pixels_ = {GDAL(GDALGetRasterXSize)(file_.get()), GDAL(GDALGetRasterYSize)(file_.get())};
    read_place();
    window_ = window.value_or(MapWindow{{0, 0}, pixels_});
    next_row_ = window_.end[1] - 1;
    if (window_.end[0] - window_.begin[0] > max_map_side) fail("has too many columns; make it coarser");
  }

  bool read_row(std::vector<double>& row) override {
    if (next_row_ < window_.begin[1]) return false;
    const int line = starts_in_the_north_ ? pixels_[1] - 1 - next_row_ : next_row_;
    --next_row_;
    forget_blocks_before(line);
    const int count = window_.end[0] - window_.begin[0];
    row.resize(count);
    is_valid_.resize(count);
    const auto read = [&](GDALRasterBandH band, void* values, GDALDataType type) {
      if (GDAL(GDALRasterIO)(band, GF_Read, window_.begin[0], line, count, 1, values, count, 1, type, 0, 0) !=
          CE_None) {
        fail_with_complaint();
      }
    };
    read(band_, row.data(), GDT_Float64);
    read(GDAL(GDALGetMaskBand)(band_), is_valid_.data(), GDT_Byte);
    for (int i = 0; i < count; ++i) {
      const double value = is_valid_[i] != 0 ? row[i] : std::numeric_limits<double>::quiet_NaN();
      row[i] = unless_missing(offset_ + scale_ * value, usual_no_data) * metres_per_unit_;
    }
    return true;
  }

  std::optional<MapPlace> place() const override { return place_; }
  std::string projection() const override { return projection_; }

 private:
  [[noreturn]] void fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", path_, cause)); }
  [[noreturn]] void fail_with_complaint() const {
    fail(fmt::format("is not a sound GeoTIFF ({}); export or copy it again", GDAL(CPLGetLastErrorMsg)()));
  }

  void choose_band() {
    const int bands = GDAL(GDALGetRasterCount)(file_.get());
    const auto colour = [&](int band) {
      return GDAL(GDALGetRasterColorInterpretation)(GDAL(GDALGetRasterBand)(file_.get(), band));
    };
    if (bands != 1 && (bands != 2 || colour(2) != GCI_AlphaBand)) {
      fail(fmt::format("has {} bands, as a picture does; take the one with the values: gdal_translate -b 1", bands));
    }
    band_ = GDAL(GDALGetRasterBand)(file_.get(), 1);
    scale_ = GDAL(GDALGetRasterScale)(band_, nullptr);
    offset_ = GDAL(GDALGetRasterOffset)(band_, nullptr);
    const std::string unit = lower_case(GDAL(GDALGetRasterUnitType)(band_));
    for (const auto& [name, metres] : {std::pair("ft", 0.3048),
                                       {"foot", 0.3048},
                                       {"feet", 0.3048},
                                       {"us survey foot", 1200.0 / 3937.0},
                                       {"cm", 0.01},
                                       {"mm", 0.001}}) {
      if (unit == name) metres_per_unit_ = metres;
    }
    int block_columns = 0;
    GDAL(GDALGetBlockSize)(band_, &block_columns, &block_rows_);
  }

  /// A pixel's corner is at x = t0 + t1 column + t2 line, y = t3 + t4 column + t5 line.
  void read_place() {
    std::array<double, 6> t = {};
    if (GDAL(GDALGetGeoTransform)(file_.get(), t.data()) != CE_None) return;
    if (t[2] != 0.0 || t[4] != 0.0 || !(t[1] > 0.0 && std::abs(t[5]) > 0.0)) {
      fail("is turned or mirrored against its axes; set it upright with: gdalwarp IN.tif OUT.tif");
    }
    starts_in_the_north_ = t[5] < 0.0;
    const Projection system = projection_of(GDAL(GDALGetProjectionRef)(file_.get()));
    projection_ = system.name;
    place_ = {{t[0], std::min(t[3], t[3] + pixels_[1] * t[5])}, {t[1], std::abs(t[5])}, pixels_, system.unit};
  }

  /// So that GDAL holds one row of the window's tiles, and not the map.
  void forget_blocks_before(int line) {
    if (line / block_rows_ == block_row_) return;
    block_row_ = line / block_rows_;
    GDAL(GDALFlushRasterCache)(band_);
    GDAL(GDALFlushRasterCache)(GDAL(GDALGetMaskBand)(band_));
  }

  std::string path_;
  std::unique_ptr<void, void (*)(void*)> file_ = {nullptr, nullptr};
  GDALRasterBandH band_ = nullptr;
  double scale_ = 1.0;
  double offset_ = 0.0;
  double metres_per_unit_ = 1.0;
  std::array<int, 2> pixels_ = {};
  bool starts_in_the_north_ = true;
  std::optional<MapPlace> place_;
  std::string projection_;
  MapWindow window_;
  int next_row_ = 0;  ///< from the south
  int block_rows_ = 1;
  int block_row_ = 0;
  std::vector<unsigned char> is_valid_;
};

}  // namespace

std::unique_ptr<MapReader> open_geotiff_map(const std::filesystem::path& path, const std::optional<MapWindow>& window) {
  return std::make_unique<GeoTiffMap>(path, window);
}

Projection projection_of(const std::string& text) {
  const System system = system_of(text);
  if (!system) return {};
  const char* authority = GDAL(OSRGetAuthorityName)(system.get(), nullptr);
  const bool has_code = authority != nullptr && std::string_view(authority) == "EPSG";
  Projection projection{has_code ? fmt::format("EPSG:{}", GDAL(OSRGetAuthorityCode)(system.get(), nullptr)) : text};
  if (GDAL(OSRIsGeographic)(system.get()) != 0) {
    projection.unit = MapPlace::Unit::degrees;
  } else {
    projection.unit =
        GDAL(OSRGetLinearUnits)(system.get(), nullptr) == 1.0 ? MapPlace::Unit::metres : MapPlace::Unit::feet;
  }
  return projection;
}

bool is_same_projection(const std::string& one, const std::string& other) {
  const std::array<System, 2> systems = {system_of(one), system_of(other)};
  if (!systems[0] || !systems[1]) {
    throw InputError(fmt::format("{} is no projection; give one such as EPSG:32633, or its well-known text",
                                 quoted_word(systems[0] ? other : one)));
  }
  const char* const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
  return GDAL(OSRIsSameEx)(systems[0].get(), systems[1].get(), options) != 0;
}

}  // namespace meniscus

#else

namespace meniscus {

std::unique_ptr<MapReader> open_geotiff_map(const std::filesystem::path& path, const std::optional<MapWindow>&) {
  throw InputError(fmt::format(
      "{}: is a TIFF, and this Meniscus was built without GDAL; build it with libgdal-dev, or convert the map with: "
      "gdal_translate -of AAIGrid IN.tif OUT.asc",
      path.string()));
}

Projection projection_of(const std::string&) { return {}; }

bool is_same_projection(const std::string& one, const std::string& other) { return one == other; }

}  // namespace meniscus

#endif
