#include "ground.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "map_sampling.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus::cellular {
namespace {

template <class Visit>
void for_each_cell(const CellRange& area, const Visit& visit) {
  for (int j = area.begin[1]; j < area.end[1]; ++j) {
    for (int i = area.begin[0]; i < area.end[0]; ++i) visit(i, j);
  }
}

void lay_property(const GroundProperty& property, Field field, const Domain& domain, Tile& tile) {
  if (!property.map) return;
  const MapFile& map = *property.map;
  const Samples values = sample_map(map, 0.0, Crests::smoothed, tile.held(), tile.ranks());
  std::optional<std::string> fault;
  for_each_cell(tile.held(), [&](int i, int j) {
    const bool is_missing = std::isnan(values(i, j));
    tile(field, j)[i] = is_missing ? 0.0 : std::clamp(values(i, j), map.lowest(), map.highest());
    if (!is_missing || tile.is_solid(i, j) || fault) return;
    fault = fmt::format(
        "{}: has no data at [{:.10g}, {:.10g}] m, where the ground is open; fill its gaps, such as with "
        "gdal_fillnodata",
        map.path.string(), domain.origin.x() + (i + 0.5) * domain.spacing,
        domain.origin.y() + (j + 0.5) * domain.spacing);
  });
  if (const std::optional<std::string> found = tile.ranks().first_finding(fault)) throw InputError(*found);
}

}  // namespace

void lay_ground(const Case& setup, Tile& tile, Banks& banks) {
  const CellularSettings& settings = setup.cellular;
  if (const MapFile* map = setup.domain.heightmap.get()) {
    const CellRange area = overlap(padded(tile.own(), Banks::reach), tile.grid());
    Samples heights = sample_map(*map, tile.datum(), Crests::kept, area, tile.ranks());
    std::ranges::replace_if(
        heights.values, [](double z) { return std::isnan(z); }, solid_bed);
    for_each_cell(tile.held(), [&](int i, int j) { tile(bed, j)[i] = heights(i, j); });
    if (settings.rules == CellularSettings::Rules::shallow_water) banks.find(heights);
  }
  tile.note_walls();
  lay_property(settings.manning, manning, setup.domain, tile);
  if (!settings.soil) return;
  lay_property(settings.soil->conductivity, conductivity, setup.domain, tile);
  lay_property(settings.soil->suction, suction, setup.domain, tile);
  lay_property(settings.soil->deficit, deficit, setup.domain, tile);
}

double open_cells(const Area& area, const Tile& tile) {
  std::int64_t count = 0;
  for (int j = tile.rows().begin; j < tile.rows().end; ++j) {
    const Span columns = columns_of(area, j) & tile.columns();
    for (int i = columns.begin; i < columns.end; ++i) count += tile.is_solid(i, j) ? 0 : 1;
  }
  return static_cast<double>(tile.ranks().sum(count));
}

}  // namespace meniscus::cellular
