#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "flood_areas.hpp"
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
  entry["wet_depth"].refuse("only \"rules: shallow_water\" uses this");
  cellular.k1 = read_constant(entry["k1"], cellular.k1, 0.25);
  cellular.k2 = entry["k2"].or_number(cellular.k2).number(quantity::number, Range::not_negative);
  cellular.k3 = entry["k3"].or_number(cellular.k3).number(quantity::number, Range::not_negative);
  cellular.decay = read_constant(entry["decay"], cellular.decay, 1.0);
  if (const double product = 2.0 * cellular.k2 * cellular.k3; product > 1.0 + 1e-12) {
    entry.fail(fmt::format("the rules are stable for 2 k2 k3 from 0 to 1, but it is {:g}; lower k2 or k3", product));
  }
}

/// A number, or a map {file, unit, fit, range}. `excess` is the message for one that is over `most`.
GroundProperty read_ground_property(const Entry& entry, const Quantity& kind, double most, std::string_view excess,
                                    Domain& domain) {
  GroundProperty property;
  if (entry.is_map()) {
    entry.expect_keys({"file", "unit", "fit", "range"});
    MapKeys keys{entry["file"], entry["fit"], entry["range"], kind};
    if (const Entry unit = entry["unit"]; unit.is_given()) {
      if (entry["range"].is_given()) unit.fail("an image's range carries its own units; remove this");
      const std::string name = unit.text();
      keys.unit = unit.locate_errors([&] { return parse_unit(name, kind); });
    }
    property.map = read_map(keys, Cover::whole, domain);
    property.value = property.map->highest();
    if (property.map->lowest() < 0.0) {
      keys.file.fail(fmt::format("holds {:g}, but no value may be negative", property.map->lowest()));
    }
  } else {
    property.value = entry.number(kind, Range::not_negative);
  }
  if (property.value > most) entry.fail(excess);
  return property;
}

Soil read_soil(const Entry& entry, Domain& domain) {
  entry.expect_keys({"conductivity", "suction", "deficit"});
  constexpr Quantity rate{"a rate", quantity::velocity.dimension, "4 mm/h"};
  return {read_ground_property(entry["conductivity"], rate, 0.1,
                               "is over 0.1 m/s, more than gravel takes; give its unit, such as mm/h", domain),
          read_ground_property(entry["suction"], quantity::length, 10.0,
                               "is over 10 m, more than clay has; give its unit, such as mm", domain),
          read_ground_property(entry["deficit"], quantity::number, 1.0, "is a share of the soil's volume, from 0 to 1",
                               domain)};
}

TimeTable read_rain(const Entry& entry) {
  TimeTable rain = entry.table({"a rate", quantity::velocity.dimension, "50 mm/h"}, Range::not_negative);
  if (rain.largest() > 0.01) entry.fail("is over 0.01 m/s, far more than any cloudburst; give its unit, such as mm/h");
  return rain;
}

void read_rules(const Entry& entry, CellularSettings& cellular, Domain& domain) {
  entry.expect_keys({"rules", "k1", "k2", "k3", "decay", "manning", "wet_depth", "rain", "infiltration"});
  const Words rules = {"local", "shallow_water"};
  cellular.rules = static_cast<Rules>(entry["rules"].or_text(rules.back()).keyword(rules));
  if (entry["rain"].is_given()) cellular.rain = read_rain(entry["rain"]);
  if (entry["infiltration"].is_given()) cellular.soil = read_soil(entry["infiltration"], domain);
  if (cellular.rules == Rules::local) return read_local_constants(entry, cellular);
  for (const std::string_view key : {"k1", "k2", "k3", "decay"}) {
    entry[key].refuse("only \"rules: local\" uses this; write that, or remove this");
  }
  cellular.manning =
      read_ground_property(entry["manning"].or_number(0.0), quantity::number, 5.0,
                           "is Manning's n, such as 0.03, and not its inverse or a class of land", domain);
  cellular.wet_depth = entry["wet_depth"].or_number(cellular.wet_depth).number(quantity::length, Range::not_negative);
}

Source read_source(const Entry& entry, const Case& setup) {
  entry.expect_keys({"min", "max", "center", "radius", "depth", "discharge"});
  const Area area = read_area(entry, setup);
  if (entry["depth"].is_given() == entry["discharge"].is_given()) entry.fail("expected either a depth or a discharge");
  if (entry["depth"].is_given()) {
    return {area, Source::Kind::depth, entry["depth"].table(quantity::length, Range::not_negative)};
  }
  return {area, Source::Kind::discharge, entry["discharge"].table(quantity::discharge, Range::any)};
}

void check_ground(const Entry& root, const Case& setup) {
  std::vector<Entry> entries = root["sources"].items();
  for (const Entry& entry : root["drains"].items()) entries.push_back(entry);
  std::vector<Area> areas;
  for (const Source& source : setup.cellular.sources) areas.push_back(source.area);
  for (const Area& drain : setup.cellular.drains) areas.push_back(drain);
  auto probe = setup.probes.begin();
  for (const Entry& entry : root["probes"].items()) {
    if (probe->kind != Probe::Kind::discharge) {
      entries.push_back(entry);
      areas.push_back(cell_at(probe->position, setup.domain));
    }
    probe += probe->kind == Probe::Kind::velocity_x ? 2 : 1;
  }
  require_open_ground(entries, areas, setup.domain);
}

}  // namespace

void read_cellular(const Entry& root, Case& setup) {
  read_rules(root["cellular"], setup.cellular, setup.domain);
  setup.cellular.openings = read_openings(root["domain"]["sides"], setup);
  for (const Entry& entry : root["sources"].items()) setup.cellular.sources.push_back(read_source(entry, setup));
  for (const Entry& entry : root["drains"].items()) {
    entry.expect_keys({"min", "max", "center", "radius"});
    setup.cellular.drains.push_back(read_area(entry, setup));
  }
  check_ground(root, setup);
}

}  // namespace meniscus::input
