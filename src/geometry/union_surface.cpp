#include "union_surface.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace meniscus {
namespace {

/// A part's tangent plane, moved out by the ball's radius. A free centre x has normal . x >= level.
struct Barrier {
  const Part* part;
  Vec3 normal;
  double level;
  double clearance;  ///< of the ball at which the plane was taken
};

/// The nearest place to a point beyond some barriers. It lies on up to three of them.
struct Projection {
  Vec3 place;
  std::array<const Barrier*, 3> active;
  Vec3 pushes;  ///< along each one's normal
};

/// The projection onto the barriers whose bits are set in `choice`, if none of them has to pull.
std::optional<Projection> project_onto(const std::vector<Barrier>& barriers, unsigned choice, const Vec3& point) {
  Projection result{point, {}, Vec3::Zero()};
  Mat3 normals = Mat3::Zero();
  Mat3 unused = Mat3::Identity();
  Vec3 depths = Vec3::Zero();
  for (int k = 0; choice != 0; choice &= choice - 1, ++k) {
    const Barrier& barrier = barriers[std::countr_zero(choice)];
    result.active.at(k) = &barrier;
    normals.col(k) = barrier.normal;
    unused(k, k) = 0.0;
    depths[k] = barrier.level - barrier.normal.dot(point);
  }
  const Mat3 gram = normals.transpose() * normals + unused;
  if (gram.determinant() < 1e-12) return std::nullopt;
  result.pushes = gram.inverse() * depths;
  result.place += normals * result.pushes;
  return result.pushes.minCoeff() >= 0.0 ? std::optional(result) : std::nullopt;
}

std::optional<Projection> project(const std::vector<Barrier>& barriers, const Vec3& point, double tolerance) {
  for (unsigned choice = 1; choice < 1U << barriers.size(); ++choice) {
    if (std::popcount(choice) > 3) continue;
    std::optional<Projection> trial = project_onto(barriers, choice, point);
    const auto is_passed = [&](const Barrier& wall) { return wall.normal.dot(trial->place) >= wall.level - tolerance; };
    if (trial && std::ranges::all_of(barriers, is_passed)) return trial;
  }
  return std::nullopt;
}

/// A mesh's normal is smoothed, so from outside the line to the foot is the better one.
Barrier barrier_of(const Part& part, const Vec3& centre, double radius) {
  const Nearest foot = part.nearest(centre);
  const Vec3 normal = foot.distance > 0.5 * radius ? Vec3((centre - foot.point).normalized()) : foot.normal;
  return {&part, normal, normal.dot(foot.point) + radius, foot.distance - radius};
}

std::vector<Bounds> part_bounds(const std::vector<Part>& parts) {
  std::vector<Bounds> boxes;
  boxes.reserve(parts.size());
  for (const Part& part : parts) boxes.push_back(part.bounds());
  return boxes;
}

double least_feature_radius(const std::vector<Part>& parts) {
  double least = HUGE_VAL;
  for (const Part& part : parts) least = std::min(least, part.shape->mass_properties().feature_radius());
  return least;
}

}  // namespace

/// A free ball, and the parts that keep it from coming nearer to some point.
struct UnionSurface::Rest {
  Vec3 centre;
  std::array<const Part*, 3> supports = {};
};

UnionSurface::UnionSurface(std::vector<Part> parts)
    : parts_(std::move(parts)), tree_(part_bounds(parts_)), radius_(crease_rounding * least_feature_radius(parts_)) {}

UnionSurface::Closest UnionSurface::closest_part(const Vec3& point, double reach, const Part* except) const {
  Closest closest{nullptr, reach};
  const auto squared_reach = [&] { return square(std::max(closest.distance, 0.0)); };
  tree_.visit_near(point, squared_reach(), [&](int i) {
    const double distance = &parts_[i] == except ? HUGE_VAL : parts_[i].distance(point, closest.distance);
    if (distance < closest.distance) closest = {&parts_[i], distance};
    return squared_reach();
  });
  return closest;
}

/// Replaces the parts near the ball by their tangent planes, moves it to the best place beyond those, and repeats.
std::optional<UnionSurface::Rest> UnionSurface::roll_towards(const Vec3& point, Vec3 centre) const {
  constexpr int max_moves = 60;
  constexpr std::size_t max_barriers = 6;
  const double tolerance = 1e-10 * radius_;
  std::optional<Rest> rest;
  std::vector<Barrier> barriers;
  for (int move = 0; move < max_moves; ++move) {
    barriers.clear();
    const double squared_reach = square(2.0 * radius_ + (centre - point).norm());
    tree_.visit_near(centre, squared_reach, [&](int i) {
      barriers.push_back(barrier_of(parts_[i], centre, radius_));
      return squared_reach;
    });
    std::ranges::sort(barriers, {}, &Barrier::clearance);
    barriers.resize(std::min(barriers.size(), max_barriers));
    const std::optional<Projection> best = project(barriers, point, tolerance);
    if (!best) break;
    rest = Rest{best->place};
    for (int k = 0; k < 3; ++k) rest->supports.at(k) = best->pushes[k] > 0.0 ? best->active.at(k)->part : nullptr;
    if ((best->place - std::exchange(centre, best->place)).norm() <= tolerance) break;
  }
  return rest && closest_part(rest->centre, 0.5 * radius_).part == nullptr ? rest : std::nullopt;
}

/// How far a ball goes along a ray until it is free; infinite if that is more than `longest`.
double UnionSurface::way_out(const Vec3& point, const Vec3& direction, double longest) const {
  for (double way = 0.0; way <= longest;) {
    const Closest blocker = closest_part(point + way * direction, radius_);
    if (blocker.part == nullptr) return way;
    way += std::max(radius_ - blocker.distance, 0.25 * radius_ + 0.05 * way);
  }
  return HUGE_VAL;
}

/// Close to a crease the ball rolls there at once. From deeper inside it starts from the shortest of 26 ways out.
UnionSurface::Rest UnionSurface::nearest_free_ball(const Vec3& point, const Part& deepest) const {
  constexpr double detour = 3.0;  // a ray that just misses a crease is this much longer than the way to it
  const auto gap = [&](const std::optional<Rest>& rest) { return rest ? (rest->centre - point).norm() : HUGE_VAL; };
  std::optional<Rest> best = roll_towards(point, point);
  const double depth = std::max(-deepest.distance(point, radius_), 0.0);
  if (gap(best) <= 1.5 * (radius_ + depth)) return *best;  // no free ball is nearer than radius + depth

  double shortest = std::min(gap(best), bounds().diagonal().norm() + radius_);
  std::vector<std::pair<double, Vec3>> exits;
  for (int k = 0; k < 27; ++k) {
    const Eigen::Vector3i neighbour(k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1);
    if (neighbour.isZero()) continue;
    const Vec3 direction = deepest.rotation * neighbour.cast<double>().normalized();
    const double way = way_out(point, direction, detour * shortest);
    if (way < HUGE_VAL) exits.emplace_back(way, point + way * direction);
    shortest = std::min(shortest, way);
  }
  std::ranges::stable_sort(exits, {}, &std::pair<double, Vec3>::first);
  for (const auto& [way, centre] : exits) {
    if (way > detour * gap(best)) break;
    const std::optional<Rest> rest = roll_towards(point, centre).value_or(Rest{centre});
    if (gap(rest) < gap(best)) best = rest;
  }
  return best.value_or(Rest{point + radius_ * Vec3::UnitZ()});
}

/// On a fillet the surface is the ball's own across the crease, and bends with the parts along it.
Nearest UnionSurface::touched_by(const Rest& rest, const Vec3& point) const {
  const Vec3 outward = rest.centre - point;
  const Vec3 normal = outward.normalized();
  Nearest place{radius_ - outward.norm(), rest.centre - radius_ * normal, normal,
                (normal * normal.transpose() - Mat3::Identity()) / radius_};
  std::vector<Nearest> feet;
  for (const Part* part : rest.supports) {
    if (part != nullptr) feet.push_back(part->nearest(rest.centre));
  }
  if (feet.size() == 1) return {place.distance, feet[0].point, feet[0].normal, feet[0].curvature};
  if (feet.size() == 2) {
    const Vec3 along = (rest.centre - feet[0].point).cross(rest.centre - feet[1].point).normalized();
    const double bend = 0.5 * along.dot((feet[0].curvature + feet[1].curvature) * along);
    const Vec3 tangent = tangential(along, normal).normalized();
    place.curvature += (bend + 1.0 / radius_) * tangent * tangent.transpose();
  }
  return place;
}

Nearest UnionSurface::nearest(const Vec3& point) const {
  const Part* closest = closest_part(point, HUGE_VAL).part;
  const Part& part = closest != nullptr ? *closest : parts_.front();  // no part is closest to NaN
  Nearest foot = part.nearest(point);
  if (!(foot.distance < (1.0 - 1e-6) * radius_)) return foot;
  const bool is_free = closest_part(foot.point + radius_ * foot.normal, (1.0 - 1e-9) * radius_, &part).part == nullptr;
  return is_free ? foot : touched_by(nearest_free_ball(point, part), point);
}

double UnionSurface::distance(const Vec3& point, double reach) const {
  const double to_parts = closest_part(point, std::max(reach, radius_)).distance;
  return std::min(to_parts < radius_ ? nearest(point).distance : to_parts, reach);
}

}  // namespace meniscus
