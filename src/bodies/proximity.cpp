// Finds where solids are about to meet.

#include <algorithm>

#include "meniscus/bodies/collision.hpp"
#include "meniscus/geometry/box_tree.hpp"
#include "meniscus/geometry/terrain.hpp"

namespace meniscus {
namespace {

class Search {
 public:
  Search(const std::vector<RigidBody>& bodies, double reach) : bodies_(bodies), reach_(reach) {}

  void against_tank(int b, const Bounds& tank) {
    const RigidBody& body = bodies_[b];
    for (int axis = 0; axis < 3; ++axis) {
      for (const double inward : {1.0, -1.0}) {
        const double side = inward > 0.0 ? tank.min()[axis] : tank.max()[axis];
        if (inward * (body.position[axis] - side) - body.outer_radius() - skin(body) > reach_) continue;
        for (const Ball& ball : body.shape->contact_balls()) {
          const Vec3 centre = body.to_tank(ball.centre);
          add(b, std::nullopt, {centre, ball.radius}, inward * (centre[axis] - side), inward * Vec3::Unit(axis));
        }
      }
    }
  }

  /// The balls of body b against the surface of a `solid`, which is the body `other` or else the ground.
  template <class Solid>
  void against(int b, const Solid& solid, std::optional<int> other) {
    const RigidBody& body = bodies_[b];
    for (const Ball& ball : body.shape->contact_balls()) {
      const Vec3 centre = body.to_tank(ball.centre);
      const double limit = ball.radius + skin(body) + reach_;
      if (solid.distance(centre, limit) >= limit) continue;
      const Nearest nearest = solid.nearest(centre);
      add(b, other, {centre, ball.radius}, nearest.distance, nearest.normal);
    }
  }

  std::vector<Collision> tightest_first() && {
    std::ranges::stable_sort(found_, {}, &Collision::gap);
    return std::move(found_);
  }

 private:
  /// The ball's centre is at `distance` from the other solid, whose normal is `normal`.
  void add(int b, std::optional<int> other, const Ball& ball, double distance, const Vec3& normal) {
    const RigidBody& partner = bodies_[other.value_or(b)];
    const double gap = distance - ball.radius - std::min(skin(bodies_[b]), skin(partner));
    if (gap > reach_) return;
    const Vec3 point = ball.centre - ball.radius * normal;
    const Vec3 first = normal.unitOrthogonal();
    const auto side = [&](int body, double sign) -> Collision::Side {
      const auto along = [&](const Vec3& direction) { return bodies_[body].wrench(sign * direction, point); };
      return {body, along(normal), {along(first), along(normal.cross(first))}};
    };
    found_.push_back({{side(b, 1.0)}, gap, std::min(bodies_[b].friction, partner.friction)});
    if (other) found_.back().sides.push_back(side(*other, -1.0));
  }

  const std::vector<RigidBody>& bodies_;
  double reach_;
  std::vector<Collision> found_;
};

}  // namespace

std::vector<Collision> find_collisions(const std::vector<RigidBody>& bodies, const Enclosure& enclosure,
                                       const std::vector<Vec6>& displacements) {
  if (bodies.empty()) return {};
  // One collision can hand a body's whole displacement on to another.
  double reach = 0.0;
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    reach = std::max(reach, 2.0 * bodies[b].reach_of(displacements[b]) + skin(bodies[b]));
  }
  std::vector<Bounds> boxes;
  boxes.reserve(bodies.size());
  for (const RigidBody& body : bodies) boxes.push_back(body.bounds(reach));
  const BoxTree tree(boxes);

  Search search(bodies, reach);
  for (int b = 0; b < std::ssize(bodies); ++b) {
    search.against_tank(b, enclosure.tank);
    if (enclosure.ground != nullptr && boxes[b].min().z() < enclosure.ground->highest()) {
      search.against(b, *enclosure.ground, std::nullopt);
    }
    tree.visit_overlapping(boxes[b], [&](int other) {
      const bool joined = bodies[other].root.value_or(other) == bodies[b].root.value_or(b);
      if (!joined && boxes[other].intersects(boxes[b])) search.against(b, bodies[other], other);
    });
  }
  return std::move(search).tightest_first();
}

}  // namespace meniscus
