#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "maps.hpp"
#include "sections.hpp"

namespace meniscus::input {
namespace {

using Rules = CellularSettings::Rules;

double read_constant(const Entry& entry, double fallback, double most) {
  const double value = entry.or_number(fallback).number(quantity::number);
  if (value < 0.0 || value > most) {
    entry.fail(fmt::format("the rules are stable from 0 to {:g}, but this is {:g}", most, value));
  }
  return value;
}

void read_local_constants(const Entry& entry, CellularSettings& cellular) {
  entry["manning"].refuse("only \"rules: shallow_water\" uses this; the local rules lose momentum by decay");
  cellular.k1 = read_constant(entry["k1"], cellular.k1, 0.25);
  cellular.k2 = entry["k2"].or_number(cellular.k2).number(quantity::number, Range::not_negative);
  cellular.k3 = entry["k3"].or_number(cellular.k3).number(quantity::number, Range::not_negative);
  cellular.decay = read_constant(entry["decay"], cellular.decay, 1.0);
  if (const double product = 2.0 * cellular.k2 * cellular.k3; product > 1.0 + 1e-12) {
    entry.fail(fmt::format("the rules are stable for 2 k2 k3 from 0 to 1, but it is {:g}; lower k2 or k3", product));
  }
}

void read_rules(const Entry& entry, CellularSettings& cellular) {
  entry.expect_keys({"rules", "k1", "k2", "k3", "decay", "manning"});
  const Words rules = {"local", "shallow_water"};
  cellular.rules = static_cast<Rules>(entry["rules"].or_text(rules.back()).keyword(rules));
  if (cellular.rules == Rules::local) return read_local_constants(entry, cellular);
  for (const std::string_view key : {"k1", "k2", "k3", "decay"})
    entry[key].refuse("only \"rules: local\" uses this; write that, or remove this");
  cellular.manning = entry["manning"].or_number(cellular.manning).number(quantity::number, Range::not_negative);
  if (cellular.manning > 5.0) entry["manning"].fail("is Manning's n, such as 0.03, and not its inverse");
}

/// A centre on the edge is inside.
CellRange read_rectangle(const Entry& entry, const Case& setup) {
  const Domain& domain = setup.domain;
  const std::vector<double> min = entry["min"].numbers(2, quantity::length);
  const std::vector<double> max = entry["max"].numbers(2, quantity::length);
  CellRange cells;
  for (const int axis : {0, 1}) {
    if (max[axis] < min[axis]) entry["max"].fail("must not be less than min");
    const auto index = [&](double place) { return (place - domain.origin[axis]) / domain.spacing - 0.5; };
    const auto in_grid = [&](double i) { return static_cast<int>(std::clamp<double>(i, 0, domain.cells.at(axis))); };
    cells.begin.at(axis) = in_grid(std::ceil(index(min[axis]) - cell_tolerance));
    cells.end.at(axis) = in_grid(std::floor(index(max[axis]) + cell_tolerance) + 1.0);
    if (cells.begin.at(axis) >= cells.end.at(axis))
      fail_outside(entry, "holds no cell's centre; widen or move it", setup);
  }
  return cells;
}

Source read_source(const Entry& entry, const Case& setup) {
  entry.expect_keys({"min", "max", "depth", "discharge"});
  const CellRange area = read_rectangle(entry, setup);
  if (entry["depth"].is_given() == entry["discharge"].is_given()) entry.fail("expected either a depth or a discharge");
  if (entry["depth"].is_given()) {
    return {area, Source::Kind::depth, entry["depth"].table(quantity::length, Range::not_negative)};
  }
  return {area, Source::Kind::discharge, entry["discharge"].table(quantity::discharge, Range::not_negative)};
}

CellRange cell_of(const Probe& probe, const Domain& domain) {
  const auto index = [&](int axis) {
    const double place = (probe.position[axis] - domain.origin[axis]) / domain.spacing;
    return std::clamp(static_cast<int>(place), 0, domain.cells.at(axis) - 1);
  };
  return {{index(0), index(1)}, {index(0) + 1, index(1) + 1}};
}

void check_ground(const Entry& root, const Case& setup) {
  std::vector<Entry> entries;
  for (const std::string_view key : {"sources", "drains", "probes"}) {
    for (const Entry& entry : root[key].items()) entries.push_back(entry);
  }
  std::vector<CellRange> areas;
  for (const Source& source : setup.cellular.sources) areas.push_back(source.area);
  for (const CellRange& drain : setup.cellular.drains) areas.push_back(drain);
  for (const Probe& probe : setup.probes) areas.push_back(cell_of(probe, setup.domain));
  require_open_ground(entries, areas, setup.domain);
}

}  // namespace

void read_cellular(const Entry& root, Case& setup) {
  read_rules(root["cellular"], setup.cellular);
  for (const Entry& entry : root["sources"].items()) setup.cellular.sources.push_back(read_source(entry, setup));
  for (const Entry& entry : root["drains"].items()) {
    entry.expect_keys({"min", "max"});
    setup.cellular.drains.push_back(read_rectangle(entry, setup));
  }
  check_ground(root, setup);
}

}  // namespace meniscus::input
