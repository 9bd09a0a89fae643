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
constexpr double most_graded_cells = 1e5;  // along a side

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
  if (const auto grading = read_grading(entry, model, {domain.origin, domain.origin + size}, domain.spacing)) {
    const Vec3 cells(grading->count_cells(0), grading->count_cells(1), grading->count_cells(2));
    refuse_too_many(entry["refine"], cells, model);
    if (cells.maxCoeff() > most_graded_cells) {
      entry["refine"].fail(fmt::format("gives {:.3g} cells along a side, but the limit is {:g}; use a larger spacing",
                                       cells.maxCoeff(), most_graded_cells));
    }
    domain.graded = std::make_shared<const Metric>(*grading);
    domain.cells = domain.graded->cells();
  } else {
    domain.cells = count_cells(entry, size, domain.spacing, model);
  }
  read_sides(entry, model, domain);
}

MapKeys heightmap_keys(const Entry& floor) { return {floor["heightmap"], floor["fit"], floor["height"]}; }

/// What is left out is the map's own, with its size rounded to whole cells.
void default_to_map(const Entry& entry, const MapPlace& place) {
  const double spacing =
      entry["spacing"].or_number(std::min(place.pixel[0], place.pixel[1])).number(quantity::length, Range::positive);
  const auto whole = [&](double length) { return spacing * std::max(std::round(length / spacing), 1.0); };
  const Vec3 origin = entry["origin"].or_numbers({place.corner[0], place.corner[1]}).vector_in_plan(quantity::length);
  const bool is_stretched = entry["floor"]["fit"].is_word("stretch");
  const auto length = [&](int axis) {
    return whole(place.length(axis) - (is_stretched ? 0.0 : origin[axis] - place.corner[axis]));
  };
  entry["size"].or_numbers({length(0), length(1)});
}

/// The domain of the cellular model.
void read_plan(const Entry& entry, Domain& domain) {
  for (const std::string_view key : {"walls", "refine", "growth"}) refuse_in_model(entry[key], ModelKind::cellular);
  for (const std::string_view key : with_side_keys({})) refuse_in_model(entry["floor"][key], ModelKind::cellular);
  const bool has_map = entry["floor"]["heightmap"].is_given();
  const std::optional<MapPlace> place = has_map ? read_map_place(heightmap_keys(entry["floor"])) : std::nullopt;
  if (place) default_to_map(entry, *place);
  const std::vector<double> size = entry["size"].numbers(2, quantity::length, Range::positive);
  domain.origin = entry["origin"].or_numbers({0.0, 0.0}).vector_in_plan(quantity::length);
  if (has_map && domain.origin.z() != 0.0) entry["origin"].fail("the heightmap sets the floor's z; give [x, y]");
  domain.spacing = entry["spacing"].number(quantity::length, Range::positive);
  domain.cells = count_cells(entry, {size[0], size[1], domain.spacing}, domain.spacing, ModelKind::cellular);
}

}  // namespace

Domain read_domain(const Entry& entry, ModelKind model) {
  entry.expect_keys({"size", "origin", "spacing", "refine", "growth", "projection", "walls", "floor", "sides"});
  const Entry floor = entry["floor"];
  floor.expect_keys(with_side_keys({"heightmap", "fit", "height"}));
  Domain domain;
  if (model == ModelKind::cellular) {
    read_plan(entry, domain);
  } else {
    read_tank(entry, model, domain);
  }
  if (domain.origin.cwiseAbs().maxCoeff() * std::numeric_limits<double>::epsilon() > cell_tolerance * domain.spacing) {
    entry["origin"].fail("is so far from 0 that rounding would blur the cells; move the tank nearer");
  }
  read_projection(entry["projection"], domain);
  if (floor["heightmap"].is_given()) {
    domain.heightmap = read_map(heightmap_keys(floor), Cover::whole, domain);
    if (model != ModelKind::cellular) domain.terrain = read_terrain(floor["heightmap"], domain);
  } else {
    floor["height"].refuse("gives the heights of a PNG heightmap, and the floor has none");
    floor["fit"].refuse("tells how a heightmap lies, and the floor has none");
  }
  return domain;
}

}  // namespace meniscus::input
