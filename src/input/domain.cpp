#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "maps.hpp"
#include "meniscus/input/case_file.hpp"
#include "meniscus/solver/numbering.hpp"
#include "sections.hpp"

namespace meniscus::input {
namespace {

constexpr std::string_view axis_names = "xyz";

/// Only the membrane model numbers its cells for PETSc. The others count in 64 bits, but for a place along one axis.
void refuse_too_many(const Entry& spacing, const Vec3& cells, ModelKind model) {
  const auto refuse_over = [&](double count, const char* what, double limit, const char* indices,
                               const char* or_else = "") {
    if (count <= limit) return;
    spacing.fail(fmt::format("gives {:.3g} {}, but {} allow {:.3g}; use a larger spacing{}", count, what, indices,
                             limit, or_else));
  };
  if (model == ModelKind::membrane && sizeof(Unknown) == 4) {
    refuse_over(cells.prod(), "cells", max_cells, "PETSc's 32-bit indices", ", or a PETSc built --with-64-bit-indices");
  }
  refuse_over(cells.prod(), "cells", 1e18, "64-bit ids");
  refuse_over(cells.maxCoeff(), "cells along a side", 4e8, "32-bit indices");
}

Index3 count_cells(const Entry& domain, const Vec3& size, double spacing, ModelKind model) {
  const Vec3 cells = size / spacing;
  refuse_too_many(domain["spacing"], cells.cwiseMax(1.0), model);
  Index3 whole = {};
  for (int axis = 0; axis < 3; ++axis) {
    whole.at(axis) = std::max(1, static_cast<int>(std::lround(cells[axis])));
    if (std::abs(cells[axis] - whole.at(axis)) <= cell_tolerance) continue;
    domain["size"].fail(
        fmt::format("{:.9g} m along {} is {:.9g} cells of the spacing, {:.9g} m; it must be a whole number of them, "
                    "such as {:.9g} m",
                    size[axis], axis_names[axis], cells[axis], spacing, whole.at(axis) * spacing));
  }
  return whole;
}

void read_tank(const Entry& entry, ModelKind model, Domain& domain) {
  const Vec3 size = entry["size"].vector(quantity::length, Range::positive);
  domain.origin = entry["origin"].or_vector(domain.origin).vector(quantity::length);
  domain.spacing = entry["spacing"].number(quantity::length, Range::positive);
  domain.cells = count_cells(entry, size, domain.spacing, model);
  read_sides(entry, model, domain);
}

/// An ESRI grid does not name its unit. One in degrees lies on the globe, and is far higher than it is wide.
bool seems_in_degrees(const MapSurvey& map, const MapPlace& place) {
  const double width = std::max(map.columns * place.pixel[0], map.rows * place.pixel[1]);
  return std::abs(place.corner[0]) <= 360.0 && std::abs(place.corner[1]) <= 90.0 && place.pixel[0] < 0.1 &&
         map.highest - map.lowest > 10.0 * width;
}

/// What is left out is the ESRI grid's own, with its size rounded to whole cells.
void default_to_map(const Entry& entry, const MapSurvey& map, const MapPlace& place) {
  if (!entry["size"].is_given() && seems_in_degrees(map, place)) {
    entry["floor"]["heightmap"].fail("seems to be in degrees; project it to metres, or give domain.size and spacing");
  }
  const double spacing =
      entry["spacing"].or_number(std::min(place.pixel[0], place.pixel[1])).number(quantity::length, Range::positive);
  const auto whole = [&](double length) { return spacing * std::max(std::round(length / spacing), 1.0); };
  entry["size"].or_numbers({whole(map.columns * place.pixel[0]), whole(map.rows * place.pixel[1])});
  entry["origin"].or_numbers({place.corner[0], place.corner[1]});
}

/// The domain of the cellular model.
void read_plan(const Entry& entry, Domain& domain) {
  for (const Entry& idle : {entry["walls"], entry["sides"]}) refuse_in_model(idle, ModelKind::cellular);
  for (const std::string_view key : with_wetting_keys({})) refuse_in_model(entry["floor"][key], ModelKind::cellular);
  if (const MapFile* map = domain.heightmap.get(); map != nullptr && map->survey.place) {
    default_to_map(entry, map->survey, *map->survey.place);
  }
  const std::vector<double> size = entry["size"].numbers(2, quantity::length, Range::positive);
  domain.origin = entry["origin"].or_numbers({0.0, 0.0}).vector_in_plan(quantity::length);
  if (domain.heightmap && domain.origin.z() != 0.0)
    entry["origin"].fail("the heightmap sets the floor's z; give [x, y]");
  domain.spacing = entry["spacing"].number(quantity::length, Range::positive);
  domain.cells = count_cells(entry, {size[0], size[1], domain.spacing}, domain.spacing, ModelKind::cellular);
}

}  // namespace

Domain read_domain(const Entry& entry, ModelKind model, const CaseFolder& folder) {
  entry.expect_keys({"size", "origin", "spacing", "walls", "floor", "sides"});
  const Entry floor = entry["floor"];
  floor.expect_keys(with_wetting_keys({"heightmap", "height"}));
  Domain domain;
  if (floor["heightmap"].is_given()) {
    domain.heightmap = read_map(floor["heightmap"], floor["height"], folder);
  } else {
    floor["height"].refuse("gives the heights of a PNG heightmap, and the floor has none");
  }
  if (model == ModelKind::cellular) {
    read_plan(entry, domain);
  } else {
    read_tank(entry, model, domain);
    if (domain.heightmap) domain.terrain = read_terrain(floor["heightmap"], domain, folder.ranks);
  }
  if (domain.origin.cwiseAbs().maxCoeff() * std::numeric_limits<double>::epsilon() > cell_tolerance * domain.spacing) {
    entry["origin"].fail("is so far from 0 that rounding would blur the cells; move the tank nearer");
  }
  return domain;
}

}  // namespace meniscus::input
