#include "membrane/solids.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/bodies/collision.hpp"
#include "meniscus/geometry/terrain.hpp"

namespace meniscus::membrane {

namespace {

// A sixth of a sphere's radius puts its floating height within 1% of that radius. Slender bodies are mostly straight,
// and need only half a wire's radius; the sphericity, 1 for a sphere, moves between the two.
double edges_per_radius(const Shape& shape) {
  const MassProperties& properties = shape.mass_properties();
  return std::max(6.0 * std::cbrt(36.0 * pi * square(properties.volume)) / properties.area, 3.0);
}

double edge_length_for(double radius, double edges_per_radius, const Vec3& point, const Case& setup) {
  const double cell = setup.domain.resolution(point);
  const double edges = edges_per_radius * setup.membrane.body_refinement;
  return std::min(cell / setup.membrane.refinement, std::max(radius, least_radius * cell) / edges);
}

/// A body that is nearer than this to another solid is sealed to it. A contact keeps twice this gap.
double seal_gap(const RigidBody& body) { return 0.5 * skin(body); }

}  // namespace

double edge_length_on(const Shape& shape, const Vec3& position, const Case& setup) {
  return edge_length_for(shape.mass_properties().feature_radius(), edges_per_radius(shape), position, setup);
}

Solids::Solids(const Case& setup, const std::vector<RigidBody>& bodies)
    : setup_(setup), bodies_(bodies), tank_(setup.domain.bounds()) {
  std::vector<Bounds> boxes;
  for (const RigidBody& body : bodies) {
    edges_per_radius_.push_back(edges_per_radius(*body.shape));
    least_radii_.push_back(body.shape->least_local_radius());
    boxes.push_back(body.bounds(0.0));
  }
  if (boxes.empty()) return;
  tree_.emplace(boxes);
  for (int b = 0; b < std::ssize(bodies); ++b) {
    std::vector<SolidId>& near = neighbours_.emplace_back();
    const Bounds box = bodies[b].bounds(seal_gap(bodies[b]));
    for (const SolidId side : tank_sides) {
      const double level = setup.domain.is_plane(side) ? side.coordinate(tank_) : setup.domain.terrain->highest();
      if (side.is_upper() ? box.max()[side.axis()] >= level : box.min()[side.axis()] <= level) near.push_back(side);
    }
    tree_->visit_overlapping(box, [&](int other) {
      if (other != b && boxes[other].intersects(box)) near.push_back(SolidId::of_body(other));
    });
  }
}

// A face is covered if it lies on the other solid, and so is the rounding of its edge.
std::optional<Vec3> Solids::cover(int body, const Nearest& place) const {
  for (const SolidId other : neighbours_[body]) {
    const double gap = std::min(seal_gap(bodies_[body]), other.is_body() ? seal_gap(bodies_[other.body()]) : HUGE_VAL);
    const Nearest there = unsealed_nearest(other, place.point);
    const double facing = -there.normal.dot(place.normal);
    const bool on_rounding = place.curvature.trace() * seal_gap(bodies_[body]) > 0.5;
    if (there.distance < gap && facing > (on_rounding ? 1e-9 : 0.999)) return there.normal;
  }
  return std::nullopt;
}

// The flank is sought from ever further above the cover, and continued by its tangent plane.
Nearest Solids::nearest(SolidId solid, const Vec3& point) const {
  Nearest found = unsealed_nearest(solid, point);
  if (!solid.is_body() || neighbours_[solid.body()].empty()) return found;
  const std::optional<Vec3> up = cover(solid.body(), found);
  if (!up) return found;
  const RigidBody& body = bodies_[solid.body()];
  for (double lift = 2.0 * seal_gap(body); lift < body.feature_radius(); lift *= 2.0) {
    Nearest flank = body.nearest(point + lift * *up);
    if (std::abs(flank.normal.dot(*up)) > 0.9) continue;
    flank.distance = (point - flank.point).dot(flank.normal);
    flank.point = point - flank.distance * flank.normal;
    if (std::abs(body.distance(flank.point, lift)) < 1.5 * seal_gap(body)) return flank;
  }
  return found;
}

double Solids::distance(int body, const Vec3& point, double reach) const {
  const double distance = bodies_[body].distance(point, reach);
  const double gap = seal_gap(bodies_[body]);
  if (std::abs(distance) > gap || neighbours_[body].empty()) return distance;
  const Nearest found = nearest(SolidId::of_body(body), point);
  const bool is_under = cover(body, found) && found.curvature.trace() * bodies_[body].feature_radius() < 0.1;
  return is_under ? -gap : std::min(found.distance, reach);
}

Nearest Solids::unsealed_nearest(SolidId solid, const Vec3& point) const {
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

// Newton's method on the two distances.
bool Solids::move_to_crease(SolidId one, SolidId other, Vec3& point) const {
  constexpr int most_rounds = 8;
  const double open = open_edge_length(setup_, point);
  Vec3 place = point;
  for (int round = 0; round < most_rounds && (place - point).norm() < 2.0 * open; ++round) {
    const Nearest a = nearest(one, place);
    const Nearest b = nearest(other, place);
    const double cosine = a.normal.dot(b.normal);
    if (std::abs(cosine) > 0.995) return false;
    place -= ((a.distance - cosine * b.distance) * a.normal + (b.distance - cosine * a.distance) * b.normal) /
             (1.0 - square(cosine));
    if (std::abs(a.distance) + std::abs(b.distance) > 1e-5 * open) continue;
    point = place;
    return true;
  }
  return false;
}

// The planes come last, so that the point is in the tank even if the rounds do not settle.
Vec3 Solids::projected(Vec3 point, const Contact& contact) const {
  const auto plane = [&](SolidId solid) { return setup_.domain.is_plane(solid); };
  if (contact.solids.size() == 1 && contact.solids.contains(tank_floor) && !plane(tank_floor)) return grounded(point);
  const bool is_curved_crease = contact.solids.size() > 1 && !std::ranges::all_of(contact.solids, plane);
  if (is_curved_crease && contact.solids.size() == 2 && move_to_crease(contact.solids[0], contact.solids[1], point)) {
    for (const SolidId solid : contact.solids) point = plane(solid) ? nearest(solid, point).point : point;
    return point;
  }
  const int rounds = is_curved_crease ? 8 : 1;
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
  return edge_length_for(radius, edges_per_radius_[body], point, setup_);
}

// A sheet needs short edges only round its rim. They double for as long as the body stays flat over two of them.
double Solids::wet_edge_length(int body, const Vec3& point) const {
  const double shortest = edge_length_near(body, point);
  const Vec3 normal = bodies_[body].nearest(point).normal;
  const Vec3 first = normal.unitOrthogonal();
  const Vec3 second = normal.cross(first);
  const double open = open_edge_length(setup_, point);
  double length = shortest;
  while (length < open) {
    const double longer = std::min(2.0 * length, open);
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

  const double open = open_edge_length(setup_, vertex.position);
  const double touch = 1e-6 * open;
  Contact stops = contact;
  const auto meet = [&](SolidId solid, double distance) {
    if (!contact.free || distance >= touch || contact.solids.contains(solid)) return;
    vertex.touching = solid;
    stops.add(solid);
  };
  vertex.edge_length = open;
  visit_bodies(vertex.position, open / grading, [&](int b) {
    const double shortest = edge_length_for(least_radii_[b], edges_per_radius_[b], vertex.position, setup_);
    const double reach = std::max((vertex.edge_length - shortest) / grading, skin(bodies_[b]) + touch);
    const double distance = contact.body() == b ? 0.0 : this->distance(b, vertex.position, reach);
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
  if (!bodies_[body].comes_within(from, length)) return to;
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

ShortList<Crease, 4> Solids::creases_near(SolidId solid, const Vec3& point, double reach) const {
  ShortList<Crease, 4> creases;
  const auto seek = [&](SolidId other) {
    if (other == solid || creases.full() || nearest(other, point).distance >= reach) return;
    Vec3 place = point;
    if (!move_to_crease(solid, other, place) || (place - point).norm() >= reach) return;
    const double cosine = nearest(solid, place).normal.dot(nearest(other, place).normal);
    creases.push_back({other, (place - point).norm(), std::acos(-cosine)});
  };
  if (solid.is_body()) {
    for (const SolidId other : neighbours_[solid.body()]) seek(other);
    return creases;
  }
  for (const SolidId side : tank_sides) seek(side);
  visit_bodies(point, reach, [&](int b) {
    if (std::ranges::count(neighbours_[b], solid) > 0) seek(SolidId::of_body(b));
  });
  return creases;
}

}  // namespace meniscus::membrane
