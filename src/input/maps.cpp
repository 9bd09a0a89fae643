#include "maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "input_files.hpp"
#include "meniscus/geometry/terrain.hpp"

namespace meniscus::input {
namespace {

/// Gives every rank the records that rank 0 reads, or else its error.
template <class Read>
auto read_on_root(const Entry& file, Read read) {
  const Communicator& ranks = file.folder().ranks;
  decltype(read()) records;
  std::optional<std::string> fault;
  try {
    if (ranks.is_root()) records = read();
  } catch (const InputError& error) {
    fault = error.what();
  }
  if (const std::optional<std::string> found = ranks.first_finding(fault)) file.fail(*found);
  return ranks.gather_all(records);
}

std::filesystem::path path_of(const Entry& file) { return file.folder().path / file.name(); }

std::array<double, 2> read_shades(const MapKeys& keys) {
  if (!keys.shades.is_given()) {
    keys.shades.fail(
        fmt::format("missing; give the values of the image's black and white, such as [0, {}]", keys.kind.example));
  }
  const std::vector<double> values = keys.shades.numbers(2, keys.kind);
  if (!(std::abs(values[0]) + std::abs(values[1]) < 1e10)) keys.shades.fail("must be within 1e10");
  return {values[0], values[1]};
}

/// A map with coordinates stays where they put it, unless it is to be stretched.
bool is_placed(const Entry& fit, bool has_coordinates) {
  if (has_coordinates) fit.or_text("coordinates");
  if (!fit.is_given() || fit.keyword({"coordinates", "stretch"}) == 1) return false;
  if (!has_coordinates) fit.fail("this map has no coordinates, so it can only be stretched; remove this");
  return true;
}

[[noreturn]] void fail_in_unit(const Entry& file, std::string_view finding) {
  file.fail(
      fmt::format("{} {}; project it to metres, such as with: gdalwarp -t_srs EPSG:32633 -r bilinear IN OUT.tif, with "
                  "the code of your own UTM zone",
                  file.name(), finding));
}

/// An ESRI grid does not name its unit. One in degrees lies on the globe, and is far higher than it is wide.
void refuse_unnamed_degrees(const Entry& file, const MapPlace& place) {
  const bool is_on_globe =
      std::abs(place.corner[0]) <= 360.0 && std::abs(place.corner[1]) <= 90.0 && place.pixel[0] < 0.1;
  if (place.unit != MapPlace::Unit::unnamed || !is_on_globe) return;
  const std::filesystem::path path = path_of(file);
  const MapSurvey map = read_on_root(file, [&] { return std::vector{survey_map(path)}; }).front();
  if (map.highest - map.lowest > 10.0 * std::max(place.length(0), place.length(1)))
    fail_in_unit(file, "seems to be in degrees");
}

void share_projection(const Entry& file, Domain& domain) {
  const std::filesystem::path path = path_of(file);
  const std::vector<char> letters = read_on_root(file, [&] {
    const std::string own = open_map(path)->projection();
    if (!own.empty() && !domain.projection.empty() && !is_same_projection(own, domain.projection)) {
      throw InputError(
          fmt::format("{0} is in the projection {1}, but the domain or an earlier map is in {2}; convert it "
                      "with: gdalwarp -t_srs {2} -r bilinear IN OUT.tif",
                      path.string(), excerpt(own), excerpt(domain.projection)));
    }
    return std::vector(own.begin(), own.end());
  });
  if (domain.projection.empty()) domain.projection.assign(letters.begin(), letters.end());
}

/// Sets the map's axes, and its window: the pixels that lie in the domain, if only in part. A cell is on the map if
/// its centre is.
void place_map(const Entry& file, const MapPlace& place, Cover cover, const Domain& domain, MapFile& map) {
  const Bounds tank = domain.bounds();
  map.window.emplace();
  for (const int axis : {0, 1}) {
    const auto in_pixels = [&](double x) {
      const double exact = (x - place.corner[axis]) / place.pixel[axis];
      return std::abs(exact - std::round(exact)) <= cell_tolerance ? std::round(exact) : exact;
    };
    const MapAxis whole{in_pixels(tank.min()[axis]), in_pixels(tank.max()[axis]), domain.cells[axis],
                        place.pixels[axis]};
    const bool covers = whole.has_centre_of(0) && whole.has_centre_of(whole.cells - 1);
    if (cover == Cover::whole ? !covers : whole.to <= 0.0 || whole.from >= whole.pixels) {
      file.fail(fmt::format(
          "the domain spans [{:.10g}, {:.10g}] to [{:.10g}, {:.10g}] m, but the map {} spans [{:.10g}, {:.10g}] to "
          "[{:.10g}, {:.10g}] m; set domain.origin and domain.size to a part of the map, or write \"fit: stretch\" "
          "beside the file's name",
          tank.min().x(), tank.min().y(), tank.max().x(), tank.max().y(), file.name(), place.corner[0], place.corner[1],
          place.corner[0] + place.length(0), place.corner[1] + place.length(1)));
    }
    const int begin = map.window->begin[axis] = static_cast<int>(std::max(std::floor(whole.from), 0.0));
    const int end = map.window->end[axis] = static_cast<int>(std::min<double>(std::ceil(whole.to), whole.pixels));
    map.axes[axis] = {whole.from - begin, whole.to - begin, whole.cells, end - begin};
  }
}

/// The x-y rectangle of the pixels that were surveyed.
Bounds extent_of(const MapFile& map, const Domain& domain) {
  Bounds extent = domain.bounds();
  for (const int axis : {0, 1}) {
    const MapAxis& pixels = map.axes[axis];
    const double pixel = domain.size()[axis] / (pixels.to - pixels.from);
    extent.min()[axis] -= pixel * pixels.from;
    extent.max()[axis] += pixel * (pixels.pixels - pixels.to);
  }
  return extent;
}

std::vector<double> all_heights(const MapFile& map) {
  HeightRows rows(map);
  std::vector<double> heights;
  for (int j = 0; j < map.survey.rows; ++j) {
    const std::vector<double>& row = rows.next();
    heights.insert(heights.end(), row.begin(), row.end());
  }
  return heights;
}

/// The places in the list of the areas that have data under no cell's centre.
std::vector<std::size_t> solid_areas(const std::vector<Area>& areas, const Domain& domain) {
  const MapFile& map = *domain.heightmap;
  std::vector<std::size_t> solid(areas.size());
  std::iota(solid.begin(), solid.end(), 0);
  HeightRows rows(*domain.heightmap);
  int j = domain.cells[1] - 1;
  for (int row = map.survey.rows - 1; row >= 0 && !solid.empty(); --row) {
    const std::vector<double>& heights = rows.next();
    const auto has_data = [&](std::size_t k) {
      const auto [begin, end] = areas[k].columns(j);
      for (int i = begin; i < end; ++i) {
        if (!std::isnan(heights[map.axes[0].pixel_under(i)])) return true;
      }
      return false;
    };
    for (; j >= 0 && map.axes[1].pixel_under(j) == row; --j) std::erase_if(solid, has_data);
  }
  return solid;
}

}  // namespace

std::optional<MapPlace> read_map_place(const MapKeys& keys) {
  const std::filesystem::path path = path_of(keys.file);
  const std::optional<MapPlace> place =
      read_on_root(keys.file, [&] { return std::vector{open_map(path)->place()}; }).front();
  if (!is_placed(keys.fit, place.has_value())) return place;
  if (place->unit == MapPlace::Unit::degrees) fail_in_unit(keys.file, "is in degrees");
  if (place->unit == MapPlace::Unit::feet) fail_in_unit(keys.file, "has its coordinates in feet or another unit");
  return place;
}

std::shared_ptr<const MapFile> read_map(const MapKeys& keys, Cover cover, Domain& domain) {
  const Entry& file = keys.file;
  const std::filesystem::path path = path_of(file);
  MapFile map;
  if (const std::optional<MapPlace> place = read_map_place(keys); is_placed(keys.fit, place.has_value())) {
    refuse_unnamed_degrees(file, *place);
    share_projection(file, domain);
    place_map(file, *place, cover, domain, map);
  }
  map.survey = read_on_root(file, [&] { return std::vector{survey_map(path, map.window)}; }).front();
  if (!map.window) {
    map.axes = {MapAxis{0.0, 1.0 * map.survey.columns, domain.cells[0], map.survey.columns},
                MapAxis{0.0, 1.0 * map.survey.rows, domain.cells[1], map.survey.rows}};
  }
  map.path = path_from_anywhere(path);
  file.rewrite(map.path.string());
  if (!map.survey.is_image) keys.shades.refuse("is for a PNG only; this map holds its own values");
  map.scale = map.survey.is_image ? read_shades(keys) : std::array{0.0, keys.unit};
  return std::make_shared<MapFile>(map);
}

void read_projection(const Entry& entry, Domain& domain) {
  if (!entry.is_given()) return;
  domain.projection = entry.name();
  read_on_root(entry, [&] { return std::vector<char>(is_same_projection(domain.projection, domain.projection)); });
}

std::shared_ptr<const Terrain> read_terrain(const Entry& file, const Domain& domain) {
  const MapFile& map = *domain.heightmap;
  if (map.survey.pixels() > max_terrain_pixels) {
    file.fail(fmt::format("has {} x {} pixels, but only the cellular model takes more than {:.0f}; make it coarser",
                          map.survey.columns, map.survey.rows, max_terrain_pixels));
  }
  if (map.survey.gaps > 0) {
    file.fail(
        fmt::format("{} pixels are transparent or marked as missing, which only the cellular model takes; fill "
                    "them",
                    map.survey.gaps));
  }
  const Bounds tank = domain.bounds();
  const double slack = cell_tolerance * domain.spacing;
  if (map.lowest() < tank.min().z() - slack) {
    fail_outside(file, fmt::format("the ground dips below the floor, to z = {:g} m", map.lowest()), domain);
  }
  if (map.highest() > tank.max().z() - slack) {
    fail_outside(file, fmt::format("the ground reaches the lid, at z = {:g} m", map.highest()), domain);
  }
  return std::make_shared<Terrain>(tank, extent_of(map, domain), map.survey.columns,
                                   read_on_root(file, [&] { return all_heights(map); }));
}

void require_open_ground(const std::vector<Entry>& entries, const std::vector<Area>& areas, const Domain& domain) {
  if (areas.empty() || !domain.heightmap || domain.heightmap->survey.gaps == 0) return;
  const std::vector<std::size_t> solid = read_on_root(entries.front(), [&] { return solid_areas(areas, domain); });
  if (!solid.empty()) entries[solid.front()].fail("lies where the heightmap has no data, which is solid; move it");
}

double lowest_ground(const Domain& domain) { return domain.heightmap ? domain.heightmap->lowest() : domain.origin.z(); }

}  // namespace meniscus::input
