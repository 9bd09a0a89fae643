#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "meniscus/bodies/linkage.hpp"
#include "meniscus/model/initial_liquid.hpp"
#include "meniscus/sph/sph.hpp"

namespace meniscus {
namespace {

/// An estimate of the most that a surface holds up, beyond buoyancy: the pull along the longest waterline, and under a
/// flat body the pressure at the bottom of its dimple.
double capillary_support(const Body& body, const Case& setup) {
  const MassProperties& solid = body.shape->mass_properties();
  const Vec3 size = body.shape->bounds().sizes();
  const double sigma = setup.liquid.surface_tension.largest();
  const double weight_density = setup.liquid.density * setup.gravity(0.0).norm();
  const double deepest_dimple = 2.0 * std::sqrt(sigma / weight_density);
  // A / 2R is 2 pi R for a ball, and twice the length of a wire.
  const double waterline = std::min(0.5 * solid.area / solid.feature_radius(), pi * size.norm());
  const double footprint = size.minCoeff() < deepest_dimple ? solid.volume / size.minCoeff() : 0.0;
  return sigma * waterline + weight_density * deepest_dimple * footprint;
}

/// How far a body has to fall to the liquid, or 0 if it is at the surface. Nothing if it starts under the surface or on
/// the floor, or has no liquid below it.
std::optional<double> fall_to_the_surface(const RigidBody& body, const Case& setup) {
  const Vec3 down = setup.gravity(0.0).normalized();
  const double stride = 0.5 * setup.domain.spacing;
  const Bounds tank = setup.domain.bounds();
  const Bounds room = body.bounds(0.0);
  const double half_height = 0.5 * room.sizes().dot(down.cwiseAbs());
  const InitialShapes liquid(setup);
  const auto is_wet = [&](const Vec3& point) { return liquid.level(point) < 0.0; };
  if (is_wet(room.center() - half_height * down)) return std::nullopt;
  const Vec3 bottom = room.center() + half_height * down;
  for (double fall = 0.0; tank.contains(bottom + (fall + stride) * down); fall += stride) {
    if (is_wet(bottom + fall * down)) return fall;
  }
  return std::nullopt;
}

/// Whether a body is too dense to float, and yet the surface may hold it or break its fall.
bool is_carried_by_tension(const Body& given, const RigidBody& body, const Case& setup) {
  const double g = setup.gravity(0.0).norm();
  const double excess_weight = (body.mass - setup.liquid.density * body.shape->mass_properties().volume) * g;
  bool may_fall = false;
  for (int axis = 0; axis < 3; ++axis) may_fall |= setup.gravity(0.0)[axis] != 0.0 && !body.locked.at(axis);
  if (!may_fall || excess_weight <= 0.0) return false;
  const double support = capillary_support(given, setup);
  const std::optional<double> fall = fall_to_the_surface(body, setup);
  if (support < excess_weight || !fall) return false;
  // The surface gives way over a few radii. A body with much more energy than that takes goes through in any model.
  const double energy = body.mass * (0.5 * given.velocity(0.0).squaredNorm() + g * *fall);
  return energy < 10.0 * support * body.feature_radius();
}

}  // namespace

std::optional<std::string> refusal_by_sph(const Case& setup) {
  if (setup.initial.empty() && setup.nozzles.empty()) return std::nullopt;
  const std::vector<RigidBody> bodies = make_bodies(setup);
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    const RigidBody& body = bodies[b];
    const std::string& name = setup.bodies[b].name;
    if (is_carried_by_tension(setup.bodies[b], body, setup)) {
      return fmt::format("surface tension may carry body \"{}\", which sph would let sink; use model: membrane", name);
    }
    const bool is_free = std::ranges::count(body.locked, false) > 0;
    if (is_free && body.feature_radius() < setup.domain.spacing) {
      return fmt::format(
          "body \"{}\" is too thin for the particles, which would drag it along as if it were thicker; use model: "
          "membrane, or a spacing under {:.3g} m",
          name, 0.5 * body.feature_radius());
    }
  }
  return std::nullopt;
}

}  // namespace meniscus
