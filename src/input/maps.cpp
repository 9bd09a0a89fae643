#include "maps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "input_files.hpp"
#include "meniscus/geometry/terrain.hpp"

namespace meniscus::input {
namespace {

/// Gives every rank the records that rank 0 reads, or else its error.
template <class Read>
auto read_on_root(const Entry& file, const Communicator& ranks, Read read) {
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

std::array<double, 2> read_shades(const Entry& height) {
  if (!height.is_given()) height.fail("missing; give the heights of the image's black and white, such as [0, 1 mm]");
  const std::vector<double> heights = height.numbers(2, quantity::length);
  if (!(std::abs(heights[0]) + std::abs(heights[1]) < 1e10)) height.fail("must be within 1e10 m");
  return {heights[0], heights[1]};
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
std::vector<std::size_t> solid_areas(const std::vector<CellRange>& areas, const Domain& domain) {
  const MapSurvey& map = domain.heightmap->survey;
  std::vector<std::size_t> solid(areas.size());
  std::iota(solid.begin(), solid.end(), 0);
  HeightRows rows(*domain.heightmap);
  int j = domain.cells[1] - 1;
  for (int row = map.rows - 1; row >= 0 && !solid.empty(); --row) {
    const std::vector<double>& heights = rows.next();
    const auto has_data = [&](std::size_t k) {
      if (j < areas[k].begin[1] || j >= areas[k].end[1]) return false;
      for (int i = areas[k].begin[0]; i < areas[k].end[0]; ++i) {
        if (!std::isnan(heights[pixel_under(i, domain.cells[0], map.columns)])) return true;
      }
      return false;
    };
    for (; j >= 0 && pixel_under(j, domain.cells[1], map.rows) == row; --j) std::erase_if(solid, has_data);
  }
  return solid;
}

}  // namespace

std::shared_ptr<const MapFile> read_map(const Entry& file, const Entry& height, const CaseFolder& folder) {
  const std::filesystem::path path = folder.path / file.name();
  const MapSurvey survey = read_on_root(file, folder.ranks, [&] { return std::vector{survey_map(path)}; }).front();
  MapFile map{path_from_anywhere(path), survey};
  file.rewrite(map.path.string());
  if (survey.is_image) {
    map.shades = read_shades(height);
  } else {
    height.refuse("is for a PNG only; this map holds its own heights, in metres");
  }
  return std::make_shared<MapFile>(map);
}

std::shared_ptr<const Terrain> read_terrain(const Entry& file, const Domain& domain, const Communicator& ranks) {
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
  return std::make_shared<Terrain>(tank, map.survey.columns,
                                   read_on_root(file, ranks, [&] { return all_heights(map); }));
}

void require_open_ground(const std::vector<Entry>& entries, const std::vector<CellRange>& areas, const Domain& domain,
                         const Communicator& ranks) {
  if (areas.empty() || !domain.heightmap || domain.heightmap->survey.gaps == 0) return;
  const std::vector<std::size_t> solid =
      read_on_root(entries.front(), ranks, [&] { return solid_areas(areas, domain); });
  if (!solid.empty()) entries[solid.front()].fail("lies where the heightmap has no data, which is solid; move it");
}

double lowest_ground(const Domain& domain) { return domain.heightmap ? domain.heightmap->lowest() : domain.origin.z(); }

}  // namespace meniscus::input
