#include "flood_areas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "maps.hpp"

namespace meniscus::input {
namespace {

/// The cells along an axis whose centres lie between two places, or on them.
std::array<int, 2> cells_between(double from, double to, int axis, const Domain& domain) {
  const auto index = [&](double place) { return (place - domain.origin[axis]) / domain.spacing - 0.5; };
  const auto in_grid = [&](double i) { return static_cast<int>(std::clamp<double>(i, 0, domain.cells.at(axis))); };
  return {in_grid(std::ceil(index(from) - cell_tolerance)), in_grid(std::floor(index(to) + cell_tolerance) + 1.0)};
}

Area read_rectangle(const Entry& entry, const Case& setup) {
  const std::vector<double> min = entry["min"].numbers(2, quantity::length);
  const std::vector<double> max = entry["max"].numbers(2, quantity::length);
  Area area;
  for (const int axis : {0, 1}) {
    if (max[axis] < min[axis]) entry["max"].fail("must not be less than min");
    const auto [begin, end] = cells_between(min[axis], max[axis], axis, setup.domain);
    if (begin >= end) fail_outside(entry, "holds no cell's centre; widen or move it", setup);
    area.begin.at(axis) = begin;
    area.end.at(axis) = end;
  }
  return area;
}

Area read_disc(const Entry& entry, const Case& setup) {
  const Domain& domain = setup.domain;
  const std::vector<double> centre = entry["center"].numbers(2, quantity::length);
  const double radius = entry["radius"].number(quantity::length, Range::positive);
  const auto [west, east] = cells_between(centre[0] - radius, centre[0] + radius, 0, domain);
  const auto [south, north] = cells_between(centre[1] - radius, centre[1] + radius, 1, domain);
  Area disc{{{west, south}, {east, north}}};
  for (int j = south; j < north; ++j) {
    const double rise = domain.origin.y() + (j + 0.5) * domain.spacing - centre[1];
    const double half = std::sqrt(std::max(square(radius + cell_tolerance * domain.spacing) - square(rise), 0.0));
    const auto [begin, end] = cells_between(centre[0] - half, centre[0] + half, 0, domain);
    disc.chords.push_back({std::max(begin, west), std::min(end, east)});
  }
  if (std::ranges::any_of(disc.chords, [](const auto& chord) { return chord[0] < chord[1]; })) return disc;
  const Vec3 point(centre[0], centre[1], domain.origin.z());
  if (!is_in_tank(point, domain)) fail_outside(entry, "holds no cell's centre; widen or move it", setup);
  return cell_at(point, domain);
}

/// The cells along a side that an entry means.
CellRange read_stretch(const Entry& along, SolidId side, const Case& setup) {
  const Domain& domain = setup.domain;
  CellRange cells{{0, 0}, {domain.cells[0], domain.cells[1]}};
  cells.begin.at(side.axis()) = side.is_upper() ? domain.cells.at(side.axis()) - 1 : 0;
  cells.end.at(side.axis()) = cells.begin.at(side.axis()) + 1;
  if (!along.is_given()) return cells;
  const int axis = 1 - side.axis();
  const std::vector<double> ends = along.numbers(2, quantity::length);
  const auto [begin, end] = cells_between(std::min(ends[0], ends[1]), std::max(ends[0], ends[1]), axis, domain);
  if (begin >= end) fail_outside(along, "holds no cell's centre; widen or move it", setup);
  cells.begin.at(axis) = begin;
  cells.end.at(axis) = end;
  return cells;
}

/// Of two stretches that meet at a cell's centre, the earlier has that cell.
void keep_apart(const Entry& entry, Opening& opening, const std::vector<Opening>& earlier) {
  const int axis = 1 - opening.side.axis();
  int& begin = opening.cells.begin.at(axis);
  int& end = opening.cells.end.at(axis);
  for (const Opening& other : earlier) {
    if (other.side != opening.side) continue;
    if (begin + 1 == other.cells.end.at(axis) && begin + 1 < end) ++begin;
    if (end - 1 == other.cells.begin.at(axis) && begin + 1 < end) --end;
    if (begin < other.cells.end.at(axis) && other.cells.begin.at(axis) < end) {
      entry.fail(fmt::format("overlaps {}; give each its own stretch, with along: [from, to]", other.key));
    }
  }
}

/// Nothing for a wall.
std::optional<Opening> read_opening(const Entry& entry, SolidId side, const Case& setup) {
  entry.expect_keys({"kind", "along", "discharge", "level"});
  const Words kinds = {"inflow", "level", "open", "wall"};
  const std::string_view kind = kinds[entry["kind"].or_text("wall").keyword(kinds)];
  if (kind != "inflow") entry["discharge"].refuse("only \"kind: inflow\" uses this");
  if (kind != "level") entry["level"].refuse("only \"kind: level\" uses this");
  if (kind == "wall") {
    entry["along"].refuse("a side is a wall wherever no other kind is given; remove this entry");
    return std::nullopt;
  }
  if (setup.cellular.rules == CellularSettings::Rules::local || setup.gravity.bound() == 0.0) {
    entry["kind"].fail("needs \"rules: shallow_water\" and gravity; else use sources and drains");
  }
  Opening opening{Opening::Kind::open, side, read_stretch(entry["along"], side, setup), {}, entry.path()};
  if (kind == "inflow") {
    opening.kind = Opening::Kind::inflow;
    opening.value = entry["discharge"].table(quantity::discharge, Range::not_negative);
  } else if (kind == "level") {
    opening.kind = Opening::Kind::level;
    opening.value = entry["level"].table(quantity::length, Range::any);
  }
  return opening;
}

}  // namespace

Area read_area(const Entry& entry, const Case& setup) {
  if (!entry["center"].is_given() && !entry["radius"].is_given()) return read_rectangle(entry, setup);
  for (const std::string_view key : {"min", "max"}) entry[key].refuse("give either min and max, or center and radius");
  return read_disc(entry, setup);
}

std::vector<Opening> read_openings(const Entry& sides, const Case& setup) {
  std::vector<Opening> openings;
  if (!sides.is_given()) return openings;
  sides.expect_keys({side_names.begin(), side_names.begin() + tank_floor.number()});
  for (const SolidId side : tank_sides) {
    if (side.axis() == 2 || !sides[side_names[side.number()]].is_given()) continue;
    const Entry given = sides[side_names[side.number()]];
    for (const Entry& entry : given.is_list() ? given.items() : std::vector{given}) {
      std::optional<Opening> opening = read_opening(entry, side, setup);
      if (!opening) continue;
      keep_apart(entry, *opening, openings);
      require_open_ground({entry}, {Area{opening->cells}}, setup.domain);
      openings.push_back(*opening);
    }
  }
  return openings;
}

Area cell_at(const Vec3& point, const Domain& domain) {
  const auto index = [&](int axis) {
    const double place = (point[axis] - domain.origin[axis]) / domain.spacing;
    return std::clamp(static_cast<int>(place), 0, domain.cells.at(axis) - 1);
  };
  return {{{index(0), index(1)}, {index(0) + 1, index(1) + 1}}};
}

}  // namespace meniscus::input
