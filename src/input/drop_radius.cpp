#include "drop_radius.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/geometry/terrain.hpp"

namespace meniscus::input {
namespace {

double distance_to(const Body& body, const Vec3& point, double reach) {
  return body.shape->distance(body.rotation.conjugate() * (point - body.position), reach);
}

/// Negative beyond the tank or in the ground, and at most `reach`.
double room_in_tank(const Vec3& point, const Domain& domain, double reach) {
  const Bounds tank = domain.bounds();
  const double room = std::min((point - tank.min()).cwiseMin(tank.max() - point).minCoeff(), reach);
  return domain.terrain && room > 0.0 ? domain.terrain->distance(point, room) : room;
}

/// The share of a sphere that is open to the liquid, by Fibonacci's lattice. Each `shell` samples other directions.
double open_share(const Vec3& center, double radius, int shell, const Case& setup) {
  constexpr int samples = 1024;
  std::vector<const Body*> near;
  for (const Body& body : setup.bodies) {
    if (distance_to(body, center, radius) < radius) near.push_back(&body);
  }
  const double shift = std::fmod(0.5 + shell * std::numbers::sqrt2, 1.0);
  int open = 0;
  for (int i = 0; i < samples; ++i) {
    const double z = 2.0 * (i + shift) / samples - 1.0;
    const double longitude = 2.0 * pi * std::numbers::phi * i + shell;
    const double ring = std::sqrt(1.0 - square(z));
    const Vec3 point = center + radius * Vec3(ring * std::cos(longitude), ring * std::sin(longitude), z);
    const auto holds = [&](const Body* body) { return distance_to(*body, point, 1e-6 * radius) < 0.0; };
    if (room_in_tank(point, setup.domain, 1e-6 * radius) > 0.0 && std::ranges::none_of(near, holds)) ++open;
  }
  return 1.0 * open / samples;
}

}  // namespace

// The ball grows by thin shells from the largest that touches nothing. Volumes are counted as the cubes of radii.
std::optional<double> radius_holding(double volume, const Vec3& center, const Case& setup) {
  const double wanted = volume / (4.0 / 3.0 * pi);
  const double whole_radius = std::cbrt(wanted);
  double radius = room_in_tank(center, setup.domain, whole_radius);
  for (const Body& body : setup.bodies) radius = distance_to(body, center, std::max(radius, 0.0));
  if (radius >= whole_radius) return whole_radius;

  const Bounds tank = setup.domain.bounds();
  const double farthest = ((tank.center() - center).cwiseAbs() + 0.5 * tank.sizes()).norm();
  radius = std::max(radius, 0.0);
  double held = cube(radius);
  for (int shell = 0; radius < farthest; ++shell) {
    const double outer = radius + 0.005 * std::max(radius, whole_radius);
    const double share = open_share(center, 0.5 * (radius + outer), shell, setup);
    const double gain = share * (cube(outer) - cube(radius));
    if (gain > 0.0 && held + gain >= wanted) return std::cbrt(cube(radius) + (wanted - held) / share);
    held += gain;
    radius = outer;
  }
  return std::nullopt;
}

}  // namespace meniscus::input
