#include "results.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "meniscus/map_files/map_file.hpp"

namespace meniscus::cellular {
namespace {

constexpr std::pair<const char*, Field> saved_fields[] = {
    {"depth", depth}, {"momentum_x", momentum_x}, {"momentum_y", momentum_y}, {"greatest_depth", greatest_depth}};

/// Where a probe stands along one axis: in a cell, and `weight` of the way from its centre to that of a neighbour.
struct Footing {
  int cell;
  int neighbour;
  double weight;

  Footing(const Probe& probe, const Domain& domain, int axis) {
    const int last = domain.cells.at(axis) - 1;
    const double place = (probe.position[axis] - domain.origin[axis]) / domain.spacing;
    cell = std::clamp(static_cast<int>(place), 0, last);
    const double offset = place - cell - 0.5;
    weight = std::abs(offset) > 1e-6 ? std::abs(offset) : 0.0;
    neighbour = weight > 0.0 ? std::clamp(offset < 0.0 ? cell - 1 : cell + 1, 0, last) : cell;
  }
};

/// Above the datum. It is bilinear among wet cells, and else that of the probe's own cell.
double level_at(const Footing& x, const Footing& y, const Strip& strip) {
  const auto level = [&](int i, int j) { return strip(bed, j)[i] + strip(depth, j)[i]; };
  for (const int j : {y.cell, y.neighbour}) {
    if (std::min(strip(depth, j)[x.cell], strip(depth, j)[x.neighbour]) <= strip.film()) return level(x.cell, y.cell);
  }
  const auto in_row = [&](int j) { return std::lerp(level(x.cell, j), level(x.neighbour, j), x.weight); };
  return std::lerp(in_row(y.cell), in_row(y.neighbour), y.weight);
}

double reading(const Probe& probe, const Case& setup, const Strip& strip) {
  const Footing x(probe, setup.domain, 0);
  const Footing y(probe, setup.domain, 1);
  if (!strip.owns(y.cell)) return std::numeric_limits<double>::lowest();
  const double level = level_at(x, y, strip);
  if (probe.kind == Probe::Kind::height) return strip.datum() + level;
  const double z = std::max(probe.position.z() - strip.datum(), strip(bed, y.cell)[x.cell]);
  return setup.liquid.density * setup.gravity.norm() * std::max(level - z, 0.0);
}

std::size_t own_cells(const Strip& strip) {
  return static_cast<std::size_t>(strip.columns()) * (strip.end() - strip.begin());
}

/// `value(i, j, component)` in the strip's own cells.
template <class Value>
Attribute attribute(std::string name, int components, const Strip& strip, Value value) {
  Attribute data{std::move(name), components, {}};
  data.values.reserve(own_cells(strip) * components);
  for (int j = strip.begin(); j < strip.end(); ++j) {
    for (int i = 0; i < strip.columns(); ++i) {
      for (int k = 0; k < components; ++k) data.values.push_back(value(i, j, k));
    }
  }
  return data;
}

}  // namespace

std::vector<double> read_probes(const Case& setup, const Strip& strip) {
  std::vector<double> values;
  values.reserve(setup.probes.size());
  for (const Probe& probe : setup.probes) values.push_back(reading(probe, setup, strip));
  if (!values.empty()) strip.ranks().max_each(values);
  return values;
}

/// Solid cells are shown as high as the highest ground.
Frame surface_frame(const Domain& domain, const Strip& strip) {
  const double summit = domain.heightmap ? domain.heightmap->highest() : strip.datum();
  const auto ground = [&](int i, int j, int) {
    return strip.is_solid(i, j) ? summit : strip.datum() + strip(bed, j)[i];
  };
  const auto velocity = [&](int i, int j, int axis) {
    const double h = strip(depth, j)[i];
    return axis < 2 && h > strip.film() ? strip(axis == 0 ? momentum_x : momentum_y, j)[i] / h : 0.0;
  };
  GridFrame grid{{domain.origin.x(), domain.origin.y(), strip.datum()}, domain.spacing, strip.block(), {}};
  const auto add = [&](const char* name, int components, auto value) -> Attribute& {
    return grid.cell_data.emplace_back(attribute(name, components, strip, value));
  };
  add("level", 1, [&](int i, int j, int) { return ground(i, j, 0) + strip(depth, j)[i]; });
  add("depth", 1, [&](int i, int j, int) { return strip(depth, j)[i]; });
  add("bed", 1, ground).is_fixed = true;
  add("velocity", 3, velocity);
  add("greatest_depth", 1, [&](int i, int j, int) { return strip(greatest_depth, j)[i]; });
  if (domain.heightmap && domain.heightmap->survey.gaps > 0) {
    add("solid", 1, [&](int i, int j, int) { return strip.is_solid(i, j) ? 1.0 : 0.0; }).is_fixed = true;
  }
  return {"surface", std::move(grid)};
}

void save_fields(const Strip& strip, StateWriter& state) {
  std::vector<double> values;
  values.reserve(own_cells(strip));
  for (const auto& [name, field] : saved_fields) {
    values.clear();
    for (int j = strip.begin(); j < strip.end(); ++j) {
      values.insert(values.end(), strip(field, j), strip(field, j) + strip.columns());
    }
    state.put_grid(name, strip.block(), 1, values);
  }
}

void load_fields(const StateReader& state, Strip& strip) {
  for (const auto& [name, field] : saved_fields) {
    const std::vector<double> values = state.grid(name, strip.block(), 1);
    const double* row = values.data();
    for (int j = strip.begin(); j < strip.end(); ++j, row += strip.columns()) {
      std::copy_n(row, strip.columns(), strip(field, j));
    }
  }
}

}  // namespace meniscus::cellular
