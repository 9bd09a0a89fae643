#include "meniscus/model/initial_liquid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace meniscus {
namespace {

// A wavy surface's level is divided by the length of its steepest gradient.

double level_of(const Pool& pool, const Vec3& point, const Domain& domain) {
  const Vec3 local = point - domain.origin;
  const double kx = pool.mode[0] * pi / domain.size().x();
  const double ky = pool.mode[1] * pi / domain.size().y();
  const double top = pool.level + pool.amplitude * std::cos(kx * local.x()) * std::cos(ky * local.y());
  return (point.z() - top) / std::sqrt(1.0 + square(pool.amplitude) * (kx * kx + ky * ky));
}

/// P_n(x) by Bonnet's recursion.
double legendre(int n, double x) {
  double before = 0.0;
  double value = 1.0;
  for (int k = 0; k < n; ++k) before = std::exchange(value, ((2 * k + 1) * x * value - k * before) / (k + 1));
  return value;
}

double level_of(const Drop& drop, const Vec3& point, const Domain&) {
  const Vec3 arm = point - drop.center;
  const double r = arm.norm();
  const double radius = drop.radius + drop.amplitude * legendre(drop.mode, r > 0.0 ? arm.z() / r : 1.0);
  const double narrowest = std::max(drop.radius - std::abs(drop.amplitude), 0.1 * drop.radius);
  return (r - radius) / std::hypot(1.0, drop.amplitude * drop.mode / narrowest);
}

double level_of(const LiquidBox& box, const Vec3& point, const Domain& domain) {
  // A face on a side of the tank is no free surface, so it is left out.
  const Bounds tank = domain.bounds();
  const double close = 1e-6 * domain.spacing;
  Vec3 beyond = Vec3::Constant(-domain.size().norm());
  for (int axis = 0; axis < 3; ++axis) {
    if (box.min[axis] > tank.min()[axis] + close) beyond[axis] = box.min[axis] - point[axis];
    if (box.max[axis] < tank.max()[axis] - close) beyond[axis] = std::max(beyond[axis], point[axis] - box.max[axis]);
  }
  return beyond.maxCoeff();
}

double level_of(const Jet& jet, const Vec3& point, const Domain& domain) {
  const double k = jet.mode * pi / domain.size().z();
  const double radius = jet.radius + jet.amplitude * std::cos(k * (point.z() - domain.origin.z()));
  const double r = std::hypot(point.x() - jet.center[0], point.y() - jet.center[1]);
  return (r - radius) / std::hypot(1.0, jet.amplitude * k);
}

double level_of(const Region& region, const Vec3& point, const Domain& domain) {
  return region.shape->distance(region.rotation.conjugate() * (point - region.position), domain.size().norm());
}

}  // namespace

Bounds bounds_of(const InitialLiquid& liquid, const Bounds& tank) {
  Bounds box = tank;
  if (const auto* pool = std::get_if<Pool>(&liquid.shape)) box.max().z() = pool->level + std::abs(pool->amplitude);
  if (const auto* block = std::get_if<LiquidBox>(&liquid.shape)) box = {block->min, block->max};
  if (const auto* drop = std::get_if<Drop>(&liquid.shape)) {
    box = grown(Bounds(drop->center), drop->radius + std::abs(drop->amplitude));
  }
  if (const auto* jet = std::get_if<Jet>(&liquid.shape)) {
    for (const int axis : {0, 1}) {
      box.min()[axis] = jet->center[axis] - jet->radius - std::abs(jet->amplitude);
      box.max()[axis] = jet->center[axis] + jet->radius + std::abs(jet->amplitude);
    }
  }
  if (const auto* region = std::get_if<Region>(&liquid.shape)) {
    box = region->shape->bounds().transformed(Eigen::Translation3d(region->position) * region->rotation);
  }
  return box.intersection(tank);
}

double InitialShapes::level_in(const InitialLiquid& liquid, const Vec3& point) const {
  return std::visit([&](const auto& shape) { return level_of(shape, point, setup_.domain); }, liquid.shape);
}

InitialShapes::Sample InitialShapes::nearest(const Vec3& point) const {
  Sample nearest{setup_.domain.size().norm(), 0};
  for (int i = 0; i < std::ssize(setup_.initial); ++i) {
    if (setup_.initial[i].is_bubble) continue;
    const double level = level_in(setup_.initial[i], point);
    if (level < nearest.level) nearest = {level, i};
  }
  return nearest;
}

double InitialShapes::level(const Vec3& point) const {
  double level = nearest(point).level;
  for (const InitialLiquid& shape : setup_.initial) {
    if (shape.is_bubble) level = std::max(level, -level_in(shape, point));
  }
  return level;
}

// The margin gives a surface that two shapes share to the later one, whichever way it is rounded.
Vec3 InitialShapes::velocity(const Vec3& point) const {
  const double reach = std::max(nearest(point).level, 0.0) + 1e-6 * setup_.domain.spacing;
  for (auto liquid = setup_.initial.rbegin(); liquid != setup_.initial.rend(); ++liquid) {
    if (!liquid->is_bubble && level_in(*liquid, point) <= reach) return liquid->velocity;
  }
  return Vec3::Zero();
}

double InitialShapes::offset(const Vec3& point, const Vec3& direction) const {
  constexpr double least_slope = 0.1;  // where the direction grazes the surface
  const double step = 1e-3 * setup_.domain.spacing;
  const double here = level(point);
  return -here / std::max((level(point + step * direction) - here) / step, least_slope);
}

}  // namespace meniscus
