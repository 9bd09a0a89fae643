#include "membrane/ports/port.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/geometry/shapes.hpp"
#include "meniscus/model/initial_liquid.hpp"

namespace meniscus::membrane {
namespace {

Port port_of(const Nozzle& nozzle, const Case& setup, const std::vector<RigidBody>& bodies) {
  const Port::Kind kind = nozzle.kind == Nozzle::Kind::discharge ? Port::Kind::discharge : Port::Kind::pressure;
  Port port{kind, nozzle.carrier, nozzle.center, nozzle.axis, nozzle.radius, &nozzle.value};
  if (!nozzle.carrier.is_body()) {
    port.axis = nozzle.carrier.inward();
    port.centre[nozzle.carrier.axis()] = nozzle.carrier.coordinate(setup.domain.bounds());
    return port;
  }
  const Body& first = setup.bodies[nozzle.carrier.body()];
  const RigidBody& now = bodies[nozzle.carrier.body()];
  port.centre = now.to_tank(first.rotation.conjugate() * (nozzle.center - first.position));
  port.axis = now.rotation * (first.rotation.conjugate() * nozzle.axis);
  return port;
}

Port reservoir_at(SolidId side, const Domain& domain) {
  const Bounds tank = domain.bounds();
  Vec3 foot(tank.center().x(), tank.center().y(), tank.min().z());
  foot[side.axis()] = side.coordinate(tank);
  return {Port::Kind::reservoir, side, foot, side.inward(), HUGE_VAL, &domain.side(side).pressure};
}

/// It reaches a little into the nozzle's solid, so that the two meet.
Region hemisphere_on(const Nozzle& nozzle, double radius) {
  constexpr int corners = 32;
  const double depth = 0.05 * radius;
  std::vector<Eigen::Vector2d> outline = {{0.0, -depth}, {radius, -depth}};
  for (int c = 0; c < corners; ++c) {
    outline.emplace_back(radius * std::cos(0.5 * pi * c / corners), radius * std::sin(0.5 * pi * c / corners));
  }
  outline.emplace_back(0.0, radius);
  const std::shared_ptr<const Shape> shape = make_lathe(outline);
  return {shape, nozzle.center + (radius - shape->bounds().max().z()) * nozzle.axis,
          Quaternion::FromTwoVectors(Vec3::UnitZ(), nozzle.axis)};
}

}  // namespace

std::vector<Port> find_ports(const Case& setup, const std::vector<RigidBody>& bodies) {
  std::vector<Port> ports;
  ports.reserve(setup.nozzles.size());
  for (const Nozzle& nozzle : setup.nozzles) ports.push_back(port_of(nozzle, setup, bodies));
  for (const SolidId side : tank_sides) {
    if (setup.domain.side(side).kind == Side::Kind::reservoir) ports.push_back(reservoir_at(side, setup.domain));
  }
  return ports;
}

bool has_ports(const Case& setup) {
  return !setup.nozzles.empty() || std::ranges::count(setup.domain.sides, Side::Kind::reservoir, &Side::kind) > 0;
}

bool is_open(const std::vector<Port>& ports, SolidId side, const Vec3& point) {
  return std::ranges::any_of(ports, [&](const Port& port) { return port.solid == side && port.covers(point); });
}

bool is_open_anywhere(const std::vector<Port>& ports, SolidId side) {
  return std::ranges::count(ports, side, &Port::solid) > 0;
}

Case with_nozzles_primed(Case setup) {
  constexpr double least_radius = 1.5;  // cells, for the mesh to catch it
  for (const Nozzle& nozzle : setup.nozzles) {
    const double cell = setup.domain.resolution(nozzle.center);
    const bool is_covered = InitialShapes(setup).level(nozzle.center + 0.1 * cell * nozzle.axis) < 0.0;
    if (is_covered || nozzle.value.largest() <= 0.0) continue;
    setup.initial.push_back({hemisphere_on(nozzle, std::max(nozzle.radius, least_radius * cell))});
  }
  return setup;
}

}  // namespace meniscus::membrane
