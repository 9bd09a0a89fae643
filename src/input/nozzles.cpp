#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "meniscus/geometry/offset_surface.hpp"
#include "placement.hpp"

namespace meniscus::input {
namespace {

/// The cosine of the angle, 2.5 degrees, by which an axis may miss the normal of its solid.
constexpr double aligned = 0.999;

/// The centre of the disc, and points on four circles out to its rim, as far as they are in the tank.
std::vector<Vec3> points_on_disc(const Nozzle& nozzle, const Domain& domain) {
  constexpr int circles = 4;
  constexpr int spokes = 24;
  std::vector<Vec3> points = {nozzle.center};
  for (int spoke = 0; spoke < spokes; ++spoke) {
    const Vec3 outward = Eigen::AngleAxisd(2.0 * pi * spoke / spokes, nozzle.axis) * nozzle.axis.unitOrthogonal();
    for (int circle = 1; circle <= circles; ++circle) {
      const Vec3 point = nozzle.center + nozzle.radius * circle / circles * outward;
      if (domain.bounds().exteriorDistance(point) <= touching_tolerance * domain.finest_resolution())
        points.push_back(point);
    }
  }
  return points;
}

/// How far a point is from a body or a plane side, and that solid's normal there.
Nearest nearest_on(SolidId solid, const Vec3& point, const Case& setup) {
  if (solid.is_side()) {
    const double gap = point[solid.axis()] - solid.coordinate(setup.domain.bounds());
    return {.distance = solid.is_upper() ? -gap : gap, .normal = solid.inward()};
  }
  const Body& body = setup.bodies[solid.body()];
  const Nearest local = body.shape->nearest(body.rotation.conjugate() * (point - body.position));
  return {.distance = local.distance, .normal = body.rotation * local.normal};
}

bool lies_on(SolidId solid, const Vec3& point, const Case& setup) {
  const double rounding =
      solid.is_body() ? edge_rounding * setup.bodies[solid.body()].shape->mass_properties().feature_radius() : 0.0;
  return std::abs(nearest_on(solid, point, setup).distance) <=
         touching_tolerance * setup.domain.finest_resolution() + rounding;
}

/// The driven bodies, and then the walls.
std::vector<SolidId> possible_carriers(const Case& setup) {
  std::vector<SolidId> solids;
  for (int b = 0; b < std::ssize(setup.bodies); ++b) {
    if (is_driven(setup.bodies, b)) solids.push_back(SolidId::of_body(b));
  }
  for (const SolidId side : tank_sides) {
    if (setup.domain.is_plane(side) && setup.domain.side(side).kind == Side::Kind::wall) solids.push_back(side);
  }
  return solids;
}

std::string solid_text(SolidId solid, const Case& setup) {
  if (solid.is_body()) return fmt::format("body \"{}\"", excerpt(setup.bodies[solid.body()].name));
  return fmt::format("the tank's {}", side_names[solid.number()]);
}

/// The solid on which the disc lies. If there is none, only an sph nozzle may stand free.
SolidId find_carrier(const Entry& entry, const Nozzle& nozzle, const Case& setup) {
  std::vector<SolidId> solids = possible_carriers(setup);
  std::erase_if(solids, [&](SolidId solid) { return !lies_on(solid, nozzle.center, setup); });
  const bool may_stand_free = setup.model == ModelKind::sph;
  if (solids.empty()) {
    if (may_stand_free) return no_solid;
    entry["center"].fail("lies on no wall, and on no body with lock: all; put it on a flat face of one of them");
  }
  const auto normal_of = [&](SolidId solid) { return nearest_on(solid, nozzle.center, setup).normal; };
  const SolidId solid = std::ranges::max(solids, {}, [&](SolidId one) { return normal_of(one).dot(nozzle.axis); });
  const double cosine = normal_of(solid).dot(nozzle.axis);
  if (cosine < (may_stand_free ? 0.0 : aligned)) {
    const Vec3 rounded = (1e4 * normal_of(solid)).array().round() / 1e4 + 0.0;
    entry["axis"].fail(
        fmt::format("must point out of {}, along [{:g}]", solid_text(solid, setup), fmt::join(rounded, ", ")));
  }
  const auto is_on_it = [&](const Vec3& point) { return lies_on(solid, point, setup); };
  if (!may_stand_free && !std::ranges::all_of(points_on_disc(nozzle, setup.domain), is_on_it)) {
    entry["radius"].fail(fmt::format("the disc does not lie flat on {}; make it smaller, or move it to a flat face",
                                     solid_text(solid, setup)));
  }
  return solid;
}

Nozzle read_nozzle(const Entry& entry, const Case& setup) {
  entry.expect_keys({"center", "axis", "radius", "discharge", "pressure"});
  Nozzle nozzle;
  nozzle.center = entry["center"].vector(quantity::length);
  if (!is_in_tank(nozzle.center, setup.domain)) fail_outside(entry["center"], "is outside the tank", setup.domain);
  nozzle.axis = entry["axis"].or_vector(nozzle.axis).direction();
  nozzle.radius = entry["radius"].number(quantity::length, Range::positive);
  if (nozzle.radius > setup.domain.size().norm()) fail_outside(entry["radius"], "is wider than the tank", setup.domain);
  if (setup.model == ModelKind::sph) entry["pressure"].refuse("only the membrane model takes this; give a discharge");
  if (entry["discharge"].is_given() == entry["pressure"].is_given()) {
    entry.fail("expected either a discharge or a pressure");
  }
  if (entry["pressure"].is_given()) {
    nozzle.kind = Nozzle::Kind::pressure;
    nozzle.value = entry["pressure"].table(quantity::pressure, Range::any);
  } else {
    nozzle.value = entry["discharge"].table({"a discharge", quantity::discharge.dimension, "2 uL/s"}, Range::any);
  }
  nozzle.carrier = find_carrier(entry, nozzle, setup);
  return nozzle;
}

}  // namespace

std::vector<Nozzle> read_nozzles(const Entry& list, const Case& setup) {
  std::vector<Nozzle> nozzles;
  if (!list.is_given()) return nozzles;
  for (const Entry& entry : list.items()) nozzles.push_back(read_nozzle(entry, setup));
  return nozzles;
}

}  // namespace meniscus::input
