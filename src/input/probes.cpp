#include <fmt/format.h>

#include <algorithm>

#include "sections.hpp"

namespace meniscus::input {
namespace {

using ProbeKind = Probe::Kind;

Vec3 read_probe_place(const Entry& place, std::size_t coordinates, const Case& setup) {
  const Domain& domain = setup.domain;
  Vec3 position = domain.origin;
  std::ranges::copy(place.numbers(coordinates, quantity::length), position.data());
  Vec3 bounded = position;
  if (setup.model == ModelKind::cellular) bounded.z() = domain.origin.z();
  if (!is_in_tank(bounded, domain)) fail_outside(place, "the probe is outside the tank", setup);
  return position;
}

std::vector<Probe> read_velocity_probe(const std::string& name, const Entry& entry, const Case& setup) {
  const std::size_t components = setup.model == ModelKind::cellular ? 2 : 3;
  const Vec3 place = read_probe_place(entry, components, setup);
  std::vector<Probe> probes = {{name + "_x", ProbeKind::velocity_x, place},
                               {name + "_y", ProbeKind::velocity_y, place},
                               {name + "_z", ProbeKind::velocity_z, place}};
  probes.resize(components);
  return probes;
}

Probe read_discharge_probe(const std::string& name, const Entry& entry, const Case& setup) {
  const std::vector<Entry> ends = entry.items(2);
  Probe line{name, ProbeKind::discharge, read_probe_place(ends[0], 2, setup), read_probe_place(ends[1], 2, setup)};
  if ((line.end - line.position).lpNorm<Eigen::Infinity>() < (1.0 - cell_tolerance) * setup.domain.spacing) {
    entry.fail("the line is shorter than a cell; lengthen it");
  }
  return line;
}

/// A section {z: 1 mm}, or a neck {z: [1 mm, 2 mm]}.
Probe read_area_probe(const std::string& name, const Entry& entry, const Domain& domain) {
  const Entry planes = entry.choice({"x", "y", "z"});
  const int axis = planes.key().front() - 'x';
  const auto read_plane = [&](const Entry& coordinate) {
    Vec3 point = domain.origin;
    point[axis] = coordinate.number(quantity::length);
    if (!is_in_tank(point, domain)) fail_outside(coordinate, "the plane is outside the tank", domain);
    return point;
  };
  if (entry.key() == "section") return {name, ProbeKind::section, read_plane(planes), read_plane(planes), axis};
  const std::vector<Entry> range = planes.items(2);
  Probe neck{name, ProbeKind::neck, read_plane(range[0]), read_plane(range[1]), axis};
  if (neck.end[axis] <= neck.position[axis]) planes.fail("expected [from, to], with the lower one first");
  return neck;
}

/// One probe for each column that the entry gives.
std::vector<Probe> read_probe(const Entry& entry, const Case& setup) {
  entry.expect_keys({"name", "height", "pressure", "velocity", "section", "neck", "discharge"});
  const bool is_flood = setup.model == ModelKind::cellular;
  if (!is_flood) entry["discharge"].refuse("only the cellular model has this probe");
  for (const std::string_view key : {"section", "neck"}) {
    if (is_flood) entry[key].refuse("only the membrane and sph models have this probe");
  }
  const std::string name = entry["name"].name();
  const auto has = [&](std::string_view key) { return entry[key].is_given(); };
  if (std::ranges::count_if(Words{"height", "pressure", "velocity", "section", "neck", "discharge"}, has) != 1) {
    entry.fail(fmt::format("expected either height: [x, y] or pressure: [x, y, z] or {}",
                           is_flood ? "velocity: [x, y] or discharge: [[x, y], [x, y]]"
                                    : "velocity: [x, y, z] or section: {z: at} or neck: {z: [from, to]}"));
  }
  if (has("height")) return {{name, ProbeKind::height, read_probe_place(entry["height"], 2, setup)}};
  if (has("pressure")) return {{name, ProbeKind::pressure, read_probe_place(entry["pressure"], 3, setup)}};
  if (has("velocity")) return read_velocity_probe(name, entry["velocity"], setup);
  if (has("discharge")) return {read_discharge_probe(name, entry["discharge"], setup)};
  return {read_area_probe(name, entry[has("section") ? "section" : "neck"], setup.domain)};
}

}  // namespace

std::vector<Probe> read_probes(const Entry& list, const Case& setup) {
  std::vector<Probe> probes;
  std::set<std::string> columns = {"time"};
  for (const Entry& item : list.items()) {
    for (const Probe& probe : read_probe(item, setup)) {
      take_name(item["name"], probe.name, columns);
      probes.push_back(probe);
    }
  }
  return probes;
}

}  // namespace meniscus::input
