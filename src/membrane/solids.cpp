#include "membrane/solids.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/geometry/terrain.hpp"

namespace meniscus::membrane {

namespace {

// A sixth of a sphere's radius puts its floating height within 1% of that radius. Slender bodies are mostly straight,
// and need only half a wire's radius; the sphericity, 1 for a sphere, moves between the two.
double edges_per_radius(const Shape& shape) {
  const MassProperties& properties = shape.mass_properties();
  return std::max(6.0 * std::cbrt(36.0 * pi * square(properties.volume)) / properties.area, 3.0);
}

double edge_length_for(double radius, double edges_per_radius, const Case& setup) {
  return std::min(open_edge_length(setup), std::max(radius, least_radius * setup.domain.spacing) / edges_per_radius);
}

}  // namespace

double edge_length_on(const Shape& shape, const Case& setup) {
  return edge_length_for(shape.mass_properties().feature_radius(), edges_per_radius(shape), setup);
}

Solids::Solids(const Case& setup, const std::vector<RigidBody>& bodies)
    : setup_(setup), bodies_(bodies), tank_(setup.domain.bounds()) {
  std::vector<Bounds> boxes;
  for (const RigidBody& body : bodies) {
    edges_per_radius_.push_back(edges_per_radius(*body.shape));
    boxes.push_back(body.bounds(0.0));
  }
  if (!boxes.empty()) tree_.emplace(boxes);
}

Nearest Solids::nearest(SolidId solid, const Vec3& point) const {
  if (solid.is_body()) return bodies_[solid.body()].nearest(point);
  if (!setup_.domain.is_plane(solid)) return setup_.domain.terrain->nearest(point);
  Nearest nearest{0.0, point, solid.inward()};
  nearest.point[solid.axis()] = solid.coordinate(tank_);
  nearest.distance = (point - nearest.point).dot(nearest.normal);
  return nearest;
}

// Ground that rises towards a wall may be nearest beyond it. The point then goes straight up or down.
Vec3 Solids::grounded(const Vec3& point) const {
  const Terrain& ground = *setup_.domain.terrain;
  const auto in_tank = [&](const Vec3& p) -> Vec3 { return p.cwiseMax(tank_.min()).cwiseMin(tank_.max()); };
  Vec3 foot = ground.nearest(point).point;
  if (in_tank(foot).head<2>() == foot.head<2>()) return foot;
  foot = in_tank(point);
  foot.z() = ground.height(foot.x(), foot.y());
  return foot;
}

// The planes come last, so that the point is in the tank even if the rounds do not settle.
Vec3 Solids::projected(Vec3 point, const Contact& contact) const {
  const auto plane = [&](SolidId solid) { return setup_.domain.is_plane(solid); };
  if (contact.solids.size() == 1 && contact.solids.contains(tank_floor) && !plane(tank_floor)) return grounded(point);
  const int rounds = contact.solids.size() > 1 && !std::ranges::all_of(contact.solids, plane) ? 8 : 1;
  for (int round = 0; round < rounds; ++round) {
    for (const bool planes : {false, true}) {
      for (const SolidId solid : contact.solids) {
        if (plane(solid) == planes) point = nearest(solid, point).point;
      }
    }
  }
  return point;
}

double Solids::edge_length_near(int body, const Vec3& point) const {
  const double radius = bodies_[body].shape->local_radius(bodies_[body].to_body(point));
  return edge_length_for(radius, edges_per_radius_[body], setup_);
}

// A sheet needs short edges only round its rim. They double for as long as the body stays flat over two of them.
double Solids::wet_edge_length(int body, const Vec3& point) const {
  const double shortest = edge_length_near(body, point);
  const Vec3 normal = bodies_[body].nearest(point).normal;
  const Vec3 first = normal.unitOrthogonal();
  const Vec3 second = normal.cross(first);
  double length = shortest;
  while (length < open_edge_length(setup_)) {
    const double longer = std::min(2.0 * length, open_edge_length(setup_));
    for (const Vec3& way : {first, second, Vec3(-first), Vec3(-second)}) {
      const Nearest there = bodies_[body].nearest(point + 2.0 * longer * way);
      if (std::abs(there.distance) > 0.5 * shortest || there.normal.dot(normal) < std::cos(0.25)) return length;
    }
    length = longer;
  }
  return length;
}

void Solids::place(Vertex& vertex, const Contact& contact) const {
  constexpr double grading = 0.25;  // the growth of the edge length with the distance from a body
  vertex.position = projected(vertex.position, contact);
  vertex.touching = no_solid;
  if (!contact.free && contact.body() >= 0) {
    vertex.edge_length = wet_edge_length(contact.body(), vertex.position);
    return;
  }

  const double open = open_edge_length(setup_);
  const double touch = 1e-6 * open;
  Contact stops = contact;
  const auto meet = [&](SolidId solid, double distance) {
    if (!contact.free || distance >= touch || contact.solids.contains(solid)) return;
    vertex.touching = solid;
    stops.add(solid);
  };
  vertex.edge_length = open;
  visit_bodies(vertex.position, open / grading, [&](int b) {
    const double reach = vertex.edge_length / grading;
    const double distance = contact.body() == b ? 0.0 : bodies_[b].distance(vertex.position, reach);
    if (distance >= reach) return;
    const double graded = edge_length_near(b, vertex.position) + grading * std::max(distance, 0.0);
    vertex.edge_length = std::min(vertex.edge_length, graded);
    meet(SolidId::of_body(b), distance);
  });
  const Terrain* ground = setup_.domain.terrain.get();
  for (const SolidId side : tank_sides) {
    const double beyond = vertex.position[side.axis()] - side.coordinate(tank_);
    meet(side, !setup_.domain.is_plane(side) ? ground->distance(vertex.position, touch)
               : side.is_upper()             ? -beyond
                                             : beyond);
  }
  // The tank's wet planes take no part in the flow.
  if (!contact.free && (ground == nullptr || !contact.solids.contains(tank_floor))) vertex.edge_length *= 2.0;
  if (vertex.touching != no_solid) vertex.position = projected(vertex.position, stops);
}

// Each advance is as long as the distance to the deepest place allowed, and so cannot pass it.
Vec3 Solids::stopped_by(int body, const Vec3& from, const Vec3& to) const {
  const double length = (to - from).norm();
  if (bodies_[body].distance(from, length) >= length) return to;
  const double depth = 0.5 * edge_length_near(body, from);
  for (double way = 0.0; way < length;) {
    Vec3 point = from + way / length * (to - from);
    const double room = bodies_[body].distance(point, length) + depth;
    if (room < 0.25 * depth) return point;
    way += room;
  }
  return to;
}

double Solids::slide_share(SolidId solid, const Vec3& from, const Vec3& to) const {
  const double sharp = std::cos(0.35);
  const Vec3 start = nearest(solid, from).normal;
  const auto turns_sharply = [&](double share) {
    const Vec3 normal = nearest(solid, from + share * (to - from)).normal;
    return normal.dot(start) < sharp && normal.dot(to - from) > start.dot(to - from);
  };
  if (!turns_sharply(1.0)) return 1.0;
  double low = 0.0;
  double high = 1.0;
  for (int halving = 0; halving < 16; ++halving) (turns_sharply(0.5 * (low + high)) ? high : low) = 0.5 * (low + high);
  return high;
}

// Where two sides meet whose angles sum to under 90 degrees, liquid climbs the corner without end in an ever thinner
// thread (Concus and Finn 1969), and over 270 degrees air does. Within an edge or so of such a corner the angles are
// eased, which ends the thread where the mesh can no longer follow it.
ContactAngles Solids::contact_angles(SolidId solid, const Vec3& point, double time) const {
  const auto of = [&](const auto& given) -> ContactAngles {
    return {given.contact_angle(time), (given.receding_angle ? *given.receding_angle : given.contact_angle)(time)};
  };
  if (solid.is_body()) return of(setup_.wetting(solid));
  constexpr double widest_departure = 85.0 * pi / 180.0;
  const ContactAngles own = of(setup_.domain.side(solid).wetting);
  double raise = 0.0;
  double lower = 0.0;
  for (const SolidId side : tank_sides) {
    if (side.axis() == solid.axis()) continue;
    const ContactAngles other = of(setup_.domain.side(side).wetting);
    const double too_small = pi - widest_departure - own.advancing - other.advancing;
    const double too_large = own.receding + other.receding - pi - widest_departure;
    if (too_small <= 0.0 && too_large <= 0.0) continue;
    const double closeness =
        std::clamp(2.0 - nearest(side, point).distance / (0.75 * open_edge_length(setup_)), 0.0, 1.0);
    raise = std::max(raise, 0.5 * closeness * too_small);
    lower = std::max(lower, 0.5 * closeness * too_large);
  }
  const double easing = raise > lower ? raise : -lower;
  return {std::min(own.advancing + easing, pi), std::max(own.receding + easing, 0.0)};
}

}  // namespace meniscus::membrane
