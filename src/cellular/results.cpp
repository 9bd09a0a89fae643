#include "results.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "meniscus/map_files/map_file.hpp"

namespace meniscus::cellular {
namespace {

/// A checkpoint's list "fields" tells which of these it holds. Before format 4 it has the first four.
constexpr std::pair<const char*, Field> saved_fields[] = {{"depth", depth},
                                                          {"momentum_x", momentum_x},
                                                          {"momentum_y", momentum_y},
                                                          {"greatest_depth", greatest_depth},
                                                          {"greatest_squared_speed", greatest_squared_speed},
                                                          {"arrival_time", arrival_time},
                                                          {"soaked", soaked}};

/// The time of an arrival that was not recorded.
constexpr double unknown_time = -1.0;

/// `value(i, j, component)` in the tile's own cells.
template <class Value>
std::vector<double> own_values(const Tile& tile, int components, const Value& value) {
  const Span columns = tile.columns();
  const Span rows = tile.rows();
  std::vector<double> values;
  values.reserve(static_cast<std::size_t>(columns.end - columns.begin) * (rows.end - rows.begin) * components);
  for (int j = rows.begin; j < rows.end; ++j) {
    for (int i = columns.begin; i < columns.end; ++i) {
      for (int k = 0; k < components; ++k) values.push_back(value(i, j, k));
    }
  }
  return values;
}

}  // namespace

/// Solid cells are shown as high as the highest ground.
Frame surface_frame(const Domain& domain, const Tile& tile) {
  const double summit = domain.heightmap ? domain.heightmap->highest() : tile.datum();
  const auto ground = [&](int i, int j, int) { return tile.is_solid(i, j) ? summit : tile.datum() + tile(bed, j)[i]; };
  const auto stored = [&](Field field) { return [&tile, field](int i, int j, int) { return tile(field, j)[i]; }; };
  GridFrame grid{{domain.origin.x(), domain.origin.y(), tile.datum()}, domain.spacing, tile.block(), {}};
  const auto add = [&](const char* name, int components, auto value) -> Attribute& {
    return grid.cell_data.emplace_back(Attribute{name, components, own_values(tile, components, value)});
  };
  add("level", 1, [&](int i, int j, int) { return ground(i, j, 0) + tile(depth, j)[i]; });
  add("depth", 1, stored(depth));
  add("bed", 1, ground).is_fixed = true;
  add("velocity", 3, [&](int i, int j, int axis) { return axis < 2 ? tile.velocity(axis, i, j) : 0.0; });
  add("greatest_depth", 1, stored(greatest_depth));
  if (domain.heightmap && domain.heightmap->survey.gaps > 0) {
    add("solid", 1, [&](int i, int j, int) { return tile.is_solid(i, j) ? 1.0 : 0.0; }).is_fixed = true;
  }
  if (tile.varies(arrival_time)) {
    add("greatest_speed", 1, [&](int i, int j, int) { return std::sqrt(tile(greatest_squared_speed, j)[i]); });
    add("arrival_time", 1, [&](int i, int j, int) {
      const double time = tile(arrival_time, j)[i];
      return time == never || time == unknown_time ? std::numeric_limits<double>::quiet_NaN() : time;
    });
  }
  if (tile.varies(soaked)) add("soaked", 1, stored(soaked));
  return {"surface", std::move(grid)};
}

void save_fields(const Tile& tile, StateWriter& state) {
  std::vector<double> is_saved;
  for (const auto& saved : saved_fields) {
    const Field field = saved.second;
    is_saved.push_back(tile.varies(field) ? 1.0 : 0.0);
    if (!tile.varies(field)) continue;
    state.put_grid(saved.first, tile.block(), 1,
                   own_values(tile, 1, [&](int i, int j, int) { return tile(field, j)[i]; }));
  }
  state.put_shared("fields", is_saved);
}

void load_fields(const StateReader& state, double wet_depth, Tile& tile) {
  const std::vector<double> is_saved =
      state.format_version() >= 4 ? state.shared("fields") : std::vector{1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0};
  const Span columns = tile.columns();
  for (std::size_t k = 0; k < std::size(saved_fields); ++k) {
    const auto [name, field] = saved_fields[k];
    if (!tile.varies(field) || (is_saved.at(k) == 0.0 && field != arrival_time)) continue;
    const auto unrecorded = [&](int i, int j, int) {
      return tile(greatest_depth, j)[i] > wet_depth ? unknown_time : never;
    };
    const std::vector<double> values =
        is_saved.at(k) != 0.0 ? state.grid(name, tile.block(), 1) : own_values(tile, 1, unrecorded);
    const double* row = values.data();
    for (int j = tile.rows().begin; j < tile.rows().end; ++j, row += columns.end - columns.begin) {
      std::copy(row, row + (columns.end - columns.begin), tile(field, j) + columns.begin);
    }
  }
}

}  // namespace meniscus::cellular
