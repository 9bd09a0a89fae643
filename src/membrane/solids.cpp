#include "solids.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus {

// A sixth of a sphere's radius puts its floating height within 1% of that radius. Slender bodies are mostly straight,
// and need only half a wire's radius; the sphericity, 1 for a sphere, moves between the two.
double edge_length_on(const Shape& shape, const Case& setup) {
  const MassProperties& properties = shape.mass_properties();
  const double sphericity = std::cbrt(36.0 * pi * square(properties.volume)) / properties.area;
  const double radius = std::max(properties.feature_radius(), 0.5 * setup.domain.spacing);
  return std::min(open_edge_length(setup), radius / std::max(6.0 * sphericity, 3.0));
}

Solids::Solids(const Case& setup, const std::vector<RigidBody>& bodies)
    : setup_(setup), bodies_(bodies), tank_(setup.domain.bounds()) {
  for (const RigidBody& body : bodies) edge_lengths_.push_back(edge_length_on(*body.shape, setup));
}

Nearest Solids::nearest(int solid, const Vec3& point) const {
  if (solid >= first_body) return bodies_[solid - first_body].nearest(point);
  const int axis = solid / 2;
  const bool lower = solid % 2 == 0;
  Nearest nearest{0.0, point, (lower ? 1.0 : -1.0) * Vec3::Unit(axis)};
  nearest.point[axis] = lower ? tank_.min()[axis] : tank_.max()[axis];
  nearest.distance = (point - nearest.point).dot(nearest.normal);
  return nearest;
}

Vec3 Solids::projected(Vec3 point, const Contact& contact) const {
  const int rounds = contact.solids.size() > 1 && contact.body() >= 0 ? 8 : 1;
  for (int round = 0; round < rounds; ++round) {
    for (const int solid : contact.solids) point = nearest(solid, point).point;
  }
  return point;
}

void Solids::place(Vertex& vertex, const Contact& contact) const {
  constexpr double grading = 0.25;  // the growth of the edge length with the distance from a body
  vertex.position = projected(vertex.position, contact);
  vertex.touching = no_solid;
  if (!contact.free && contact.body() >= 0) {
    vertex.edge_length = edge_lengths_[contact.body()];
    return;
  }

  vertex.edge_length = open_edge_length(setup_);
  const double touch = 1e-6 * vertex.edge_length;
  Contact stops = contact;
  const auto meet = [&](int solid, double distance) {
    if (!contact.free || distance >= touch || contact.solids.contains(solid)) return;
    vertex.touching = solid;
    stops.add(solid);
  };
  for (int b = 0; b < static_cast<int>(bodies_.size()); ++b) {
    const double reach = std::max((vertex.edge_length - edge_lengths_[b]) / grading, 2.0 * touch);
    const double distance = contact.body() == b ? 0.0 : bodies_[b].distance(vertex.position, reach);
    vertex.edge_length = std::min(vertex.edge_length, edge_lengths_[b] + grading * std::max(distance, 0.0));
    meet(first_body + b, distance);
  }
  for (int axis = 0; axis < 3; ++axis) {
    meet(2 * axis, vertex.position[axis] - tank_.min()[axis]);
    meet(2 * axis + 1, tank_.max()[axis] - vertex.position[axis]);
  }
  if (!contact.free) vertex.edge_length *= 2.0;  // the tank's wet sides are flat, and take no part in the flow
  if (vertex.touching != no_solid) vertex.position = projected(vertex.position, stops);
}

double Solids::slide_share(int solid, const Vec3& from, const Vec3& to) const {
  const double sharp = std::cos(0.35);
  const Vec3 start = nearest(solid, from).normal;
  const auto turns_sharply = [&](double share) {
    return nearest(solid, from + share * (to - from)).normal.dot(start) < sharp;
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
double Solids::contact_angle(int solid, const Vec3& point, double time) const {
  if (solid >= first_body) return setup_.bodies[solid - first_body].contact_angle(time);
  const auto given = [&](int side) {
    return (side == tank_floor ? setup_.domain.floor : setup_.domain.walls).contact_angle(time);
  };
  constexpr double widest_departure = 85.0 * pi / 180.0;
  double easing = 0.0;
  for (int other = 0; other < first_body; ++other) {
    if (other / 2 == solid / 2) continue;
    const double departure = given(solid) + given(other) - pi;
    const double closeness =
        std::clamp(2.0 - nearest(other, point).distance / (0.75 * open_edge_length(setup_)), 0.0, 1.0);
    const double needed = 0.5 * closeness * (std::clamp(departure, -widest_departure, widest_departure) - departure);
    if (std::abs(needed) > std::abs(easing)) easing = needed;
  }
  return given(solid) + easing;
}

}  // namespace meniscus
