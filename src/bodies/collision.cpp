#include "meniscus/bodies/collision.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus {
namespace {

void find_tank_collisions(const RigidBody& body, int index, const Bounds& tank, double reach,
                          std::vector<Collision>& found) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const double inward : {1.0, -1.0}) {
      const double side = inward > 0.0 ? tank.min()[axis] : tank.max()[axis];
      if (inward * (body.position[axis] - side) - body.outer_radius() - skin(body) > reach) continue;
      for (const Ball& ball : body.shape->contact_balls()) {
        const Vec3 centre = body.to_tank(ball.centre);
        const double gap = inward * (centre[axis] - side) - ball.radius - skin(body);
        if (gap <= reach) found.push_back({{{index, body.wrench(inward * Vec3::Unit(axis), centre)}}, gap});
      }
    }
  }
}

/// The balls of body a against the surface of body b.
void find_body_collisions(const std::vector<RigidBody>& bodies, int a, int b, double reach,
                          std::vector<Collision>& found) {
  const RigidBody& one = bodies[a];
  const RigidBody& other = bodies[b];
  const double film = std::min(skin(one), skin(other));
  if ((one.position - other.position).norm() - one.outer_radius() - other.outer_radius() - film > reach) return;
  for (const Ball& ball : one.shape->contact_balls()) {
    const Vec3 centre = one.to_tank(ball.centre);
    const double limit = ball.radius + film + reach;
    if (other.distance(centre, limit) >= limit) continue;
    const Nearest nearest = other.nearest(centre);
    found.push_back({{{a, one.wrench(nearest.normal, centre)}, {b, other.wrench(-nearest.normal, centre)}},
                     nearest.distance - ball.radius - film});
  }
}

std::vector<Collision> find_collisions(const std::vector<RigidBody>& bodies, const Bounds& tank,
                                       const std::vector<Vec6>& displacements) {
  // One collision can hand a body's whole displacement on to another.
  double reach = 0.0;
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    reach = std::max(reach, 2.0 * bodies[b].reach_of(displacements[b]) + skin(bodies[b]));
  }
  std::vector<Collision> found;
  const int count = static_cast<int>(bodies.size());
  for (int a = 0; a < count; ++a) {
    find_tank_collisions(bodies[a], a, tank, reach, found);
    for (int b = 0; b < count; ++b) {
      if (b != a) find_body_collisions(bodies, a, b, reach, found);
    }
  }
  // The tightest come first, so that the few that matter take the load.
  std::stable_sort(found.begin(), found.end(), [](const Collision& a, const Collision& b) { return a.gap < b.gap; });
  return found;
}

}  // namespace

// Projected Gauss-Seidel on the impulses, which can only push.
std::vector<Collision> limit_displacements(const std::vector<RigidBody>& bodies, const Bounds& tank,
                                           std::vector<Vec6>& displacements) {
  const std::vector<Collision> collisions = find_collisions(bodies, tank, displacements);
  if (collisions.empty()) return {};
  std::vector<Mat6> mobilities;
  double tolerance = std::numeric_limits<double>::infinity();
  for (const RigidBody& body : bodies) {
    mobilities.push_back(body.mobility());
    tolerance = std::min(tolerance, 1e-7 * skin(body));
  }

  constexpr int most_sweeps = 200;
  std::vector<double> impulses(collisions.size(), 0.0);
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    double largest_change = 0.0;
    for (std::size_t c = 0; c < collisions.size(); ++c) {
      double gap = collisions[c].gap;
      for (const auto& [body, opening] : collisions[c].sides) gap += opening.dot(displacements[body]);
      if (gap >= 0.0 && impulses[c] == 0.0) continue;
      double yield = 0.0;
      double unlocked_yield = 0.0;
      for (const auto& [body, opening] : collisions[c].sides) {
        yield += opening.dot(mobilities[body] * opening);
        unlocked_yield += 1.0 / bodies[body].mass;
      }
      if (yield < 1e-4 * unlocked_yield) continue;  // locks hold this gap, or all but hold it
      const double change = std::max(-gap / yield, -impulses[c]);
      impulses[c] += change;
      for (const auto& [body, opening] : collisions[c].sides) {
        displacements[body] += change * mobilities[body] * opening;
      }
      largest_change = std::max(largest_change, std::abs(change) * yield);
    }
    if (largest_change < tolerance) break;
  }

  std::vector<Collision> pushing;
  for (std::size_t c = 0; c < collisions.size(); ++c) {
    if (impulses[c] > 0.0) pushing.push_back(collisions[c]);
  }
  return pushing;
}

void separate(std::vector<RigidBody>& bodies, const Bounds& tank) {
  std::vector<Vec6> displacements(bodies.size(), Vec6::Zero());
  limit_displacements(bodies, tank, displacements);
  for (std::size_t b = 0; b < bodies.size(); ++b) bodies[b].displace(displacements[b]);
}

}  // namespace meniscus
