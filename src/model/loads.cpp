#include "meniscus/model/loads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

namespace meniscus {

std::vector<LoadInTime> loads_of(const Case& setup) {
  std::vector<LoadInTime> loads;
  const auto add = [&](const TimeTable& table, const auto&... path) {
    if (!table.is_constant()) loads.push_back({fmt::to_string(fmt::join(std::tie(path...), ".")), table});
  };
  const auto add_vector = [&](const VectorTable& vector, const auto&... path) {
    for (const TimeTable& component : vector) add(component, path...);
  };
  const auto add_angles = [&](const Wetting& solid, const auto&... path) {
    add(solid.contact_angle, path..., "contact_angle");
    if (solid.receding_angle) add(*solid.receding_angle, path..., "contact_angle.receding");
  };
  add(setup.liquid.surface_tension, "liquid.surface_tension");
  add(setup.air.pressure, "air.pressure");
  add_vector(setup.gravity, "gravity");
  std::set<std::string> keys;
  for (const Side& side : setup.domain.sides) {
    if (!keys.insert(side.key).second) continue;
    add_angles(side.wetting, side.key);
    add(side.pressure, side.key, "pressure");
  }
  for (std::size_t b = 0; b < setup.bodies.size(); ++b) {
    const Body& body = setup.bodies[b];
    add_angles(body.wetting, "bodies", b);
    add_vector(body.velocity, "bodies", b, "velocity");
    add_vector(body.angular_velocity, "bodies", b, "angular_velocity");
    add_vector(body.force, "bodies", b, "force");
    add_vector(body.torque, "bodies", b, "torque");
    if (body.spring) add_vector(body.spring->anchor, "bodies", b, "spring.anchor");
    if (body.releases) add(body.releases->coverage, "bodies", b, "releases.coverage");
    if (body.hinge) add(body.hinge->angle, "bodies", b, "attach.angle");
  }
  for (std::size_t n = 0; n < setup.nozzles.size(); ++n) add(setup.nozzles[n].value, "nozzles", n);
  for (std::size_t s = 0; s < setup.cellular.sources.size(); ++s) add(setup.cellular.sources[s].value, "sources", s);
  for (const Opening& opening : setup.cellular.openings) add(opening.value, opening.key);
  add(setup.cellular.rain, "cellular.rain");
  return loads;
}

double next_corner_of_loads(const Case& setup, double time) {
  double corner = std::numeric_limits<double>::infinity();
  for (const LoadInTime& load : loads_of(setup)) corner = std::min(corner, load.table.next_corner(time));
  if (!setup.surfactant) return corner;
  for (const Surfactant::Patch& patch : setup.surfactant->patches) {
    if (patch.time > time) corner = std::min(corner, patch.time);
  }
  return corner;
}

double resolving_step_of_loads(const Case& setup) {
  double step = std::numeric_limits<double>::infinity();
  for (const LoadInTime& load : loads_of(setup)) step = std::min(step, load.table.resolving_step());
  return step;
}

Vec6 mean_applied_force(const Case& setup, int body, double from, double to) {
  const Body& given = setup.bodies[body];
  return stacked(given.mass * setup.gravity.mean(from, to) + given.force.mean(from, to), given.torque.mean(from, to));
}

}  // namespace meniscus
