#include "membrane/start/warnings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "membrane/solids.hpp"
#include "meniscus/bodies/collision.hpp"
#include "meniscus/bodies/linkage.hpp"
#include "meniscus/model/initial_liquid.hpp"

namespace meniscus::membrane {
namespace {

using Warnings = std::vector<std::string>;

/// An entry for `domain.refine`, with a range along each axis on which the box has ends.
std::string refinement_text(const Bounds& box, double spacing) {
  std::string ranges;
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(box.min()[axis])) continue;
    ranges += fmt::format("{}: [{:.5g}, {:.5g}], ", "xyz"[axis], box.min()[axis], box.max()[axis]);
  }
  return fmt::format("add {{{}spacing: {:.2g}}} to domain.refine", ranges, spacing);
}

Bounds slab(int axis, double one_end, double other_end) {
  Bounds box(Vec3::Constant(-HUGE_VAL), Vec3::Constant(HUGE_VAL));
  box.min()[axis] = std::min(one_end, other_end);
  box.max()[axis] = std::max(one_end, other_end);
  return box;
}

void warn_of_body(const Body& body, const RigidBody& placed, const Case& setup, Warnings& warnings) {
  const double cell = setup.domain.resolution(body.position);
  const double radius = placed.feature_radius();
  if (radius < least_radius * cell) {
    warnings.push_back(
        fmt::format("body \"{}\" is thinner than the surface mesh can follow; use a spacing under {:.3g} m", body.name,
                    radius / least_radius));
  }
  const double speed = body.velocity.bound() + radius * body.angular_velocity.bound();
  const double layer = std::sqrt(setup.liquid.viscosity / setup.liquid.density * radius / speed);
  if (layer > 0.0 && layer < cell && holds_liquid(body.wetting)) {
    warnings.push_back(fmt::format(
        "the boundary layer on body \"{}\" ({:.3g} m) is thinner than a cell, so its viscous drag is rough; {}",
        body.name, layer, refinement_text(placed.bounds(2.0 * layer), 0.5 * layer)));
  }
}

/// Between a body and another solid.
struct Gap {
  SolidId other;
  Nearest far_side;  ///< from a point of the body
};

/// The narrowest that is open, to a side of the tank or to an earlier body, if it is within `reach`.
std::optional<Gap> narrowest_gap(int b, const std::vector<RigidBody>& bodies, const Solids& solids, const Case& setup,
                                 double reach) {
  const RigidBody& body = bodies[b];
  std::optional<Gap> narrowest;
  const auto seek = [&](SolidId other) {
    Nearest nearest{reach};
    for (const Ball& ball : body.shape->contact_balls()) {
      Nearest there = solids.nearest(other, body.to_tank(ball.centre));
      there.distance -= ball.radius;
      if (there.distance < nearest.distance) nearest = there;
    }
    if (nearest.distance < 1.5 * skin(body) || nearest.distance >= reach) return;
    reach = nearest.distance;
    narrowest = {other, nearest};
  };
  for (const SolidId side : tank_sides) {
    if (holds_liquid(setup.wetting(side))) seek(side);
  }
  solids.visit_bodies(body.position, body.outer_radius() + reach, [&](int other) {
    if (other < b) seek(SolidId::of_body(other));
  });
  return narrowest;
}

void warn_of_gaps(const Case& setup, const std::vector<RigidBody>& bodies, Warnings& warnings) {
  constexpr double least_cells = 2.0;
  constexpr double enough_cells = 8.0;
  constexpr std::size_t most_warnings = 3;
  const std::size_t earlier = warnings.size();
  const Solids solids(setup, bodies);
  for (int b = 0; b < std::ssize(bodies) && warnings.size() < earlier + most_warnings; ++b) {
    const double reach = std::min(least_cells * setup.domain.spacing, 0.25 * bodies[b].outer_radius());
    const std::optional<Gap> gap = narrowest_gap(b, bodies, solids, setup, reach);
    if (!gap) continue;
    const auto& [width, point, normal, curvature] = gap->far_side;
    const Vec3 middle = point + 0.5 * width * normal;
    int axis = 0;
    normal.cwiseAbs().maxCoeff(&axis);
    const Vec3 under_body = middle + tangential(bodies[b].position - middle, normal);
    const bool is_wet = std::min(InitialShapes(setup).level(middle), InitialShapes(setup).level(under_body)) < 0.0;
    if (!is_wet || width >= least_cells * setup.domain.narrowest(Bounds(middle))[axis]) continue;
    const std::string other = gap->other.is_body() ? fmt::format("\"{}\"", setup.bodies[gap->other.body()].name)
                                                   : fmt::format("the tank's {}", side_names[gap->other.number()]);
    warnings.push_back(fmt::format(
        "the gap of {:.3g} m between \"{}\" and {} is under two cells wide, so the viscous force in it is too weak; {}",
        width, setup.bodies[b].name, other,
        refinement_text(slab(axis, point[axis], point[axis] + width * normal[axis]), width / enough_cells)));
  }
}

void warn_of_liquid(const Case& setup, Warnings& warnings) {
  const Domain& domain = setup.domain;
  for (std::size_t i = 0; i < setup.initial.size(); ++i) {
    const auto* drop = std::get_if<Drop>(&setup.initial[i].shape);
    const auto* jet = std::get_if<Jet>(&setup.initial[i].shape);
    const double radius = drop != nullptr ? drop->radius : jet != nullptr ? jet->radius : HUGE_VAL;
    const double cells = radius / domain.resolution(bounds_of(setup.initial[i], domain.bounds()).center());
    if (cells < 3.0) {
      warnings.push_back(fmt::format(
          "initial.{} has {:.2g} cells to its radius; it needs 3 to keep its shape, and 8 for 1% accuracy", i, cells));
    }
  }
  for (std::size_t n = 0; n < setup.nozzles.size(); ++n) {
    const double cells = setup.nozzles[n].radius / domain.resolution(setup.nozzles[n].center);
    if (cells < 2.0) {
      warnings.push_back(fmt::format(
          "nozzles.{} has {:.2g} cells to its radius, so its jet is too wide and slow; it needs 2", n, cells));
    }
  }
  const double sigma = setup.liquid.surface_tension.largest();
  const double capillary_length = std::sqrt(sigma / (setup.liquid.density * setup.gravity.bound()));
  if (sigma > 0.0 && capillary_length < 2.0 * open_lengths(setup).shortest) {
    warnings.push_back(fmt::format(
        "the capillary length ({:.3g} m) is under two edges of the surface mesh, so menisci are not resolved",
        capillary_length));
  }
}

bool starts_wet(const Case& setup, SolidId side) {
  const Bounds tank = setup.domain.bounds();
  const double plane = side.coordinate(tank);
  return std::ranges::any_of(setup.initial, [&](const InitialLiquid& liquid) {
    return !liquid.is_bubble && bounds_of(liquid, tank).intersects(slab(side.axis(), plane, plane));
  });
}

// The tank's gravest wave has the thickest boundary layer that an oscillation gives.
void warn_of_walls(const Case& setup, Warnings& warnings) {
  const Domain& domain = setup.domain;
  if (std::ranges::all_of(domain.sides, [](const Side& side) { return side.wetting.slip; })) return;
  const Liquid& liquid = setup.liquid;
  if (liquid.viscosity == 0.0) {
    warnings.emplace_back("a liquid without viscosity slips on every wall, whatever `slip` says");
    return;
  }
  const double k = pi / domain.size().head<2>().maxCoeff();
  const double omega =
      std::sqrt(setup.gravity.bound() * k + liquid.surface_tension.largest() * cube(k) / liquid.density);
  const double layer = std::sqrt(2.0 * liquid.viscosity / (liquid.density * omega));
  std::vector<std::string_view> names;
  std::string remedy;
  for (const SolidId side : tank_sides) {
    const double plane = side.coordinate(domain.bounds());
    const bool is_coarse = layer < domain.narrowest(slab(side.axis(), plane, plane))[side.axis()];
    if (side == tank_lid || !holds_liquid(domain.side(side).wetting) || !is_coarse || !starts_wet(setup, side))
      continue;
    names.emplace_back(side_names[side.number()]);
    const double depth = layer * side.inward()[side.axis()];
    remedy =
        fmt::format("for {}, {}", names.back(), refinement_text(slab(side.axis(), plane, plane + depth), layer / 4.0));
  }
  if (names.empty()) return;
  warnings.push_back(
      fmt::format("a wave's boundary layer ({:.3g} m) is thinner than a cell on {}, so its friction is rough; {}",
                  layer, fmt::join(names, ", "), remedy));
}

}  // namespace

std::vector<std::string> warnings_of_resolution(const Case& setup) {
  Warnings warnings;
  const std::vector<RigidBody> bodies = make_bodies(setup);
  for (std::size_t b = 0; b < bodies.size(); ++b) warn_of_body(setup.bodies[b], bodies[b], setup, warnings);
  if (setup.liquid.viscosity > 0.0 && setup.time.end > 0.0) warn_of_gaps(setup, bodies, warnings);
  warn_of_liquid(setup, warnings);
  if (setup.time.end > 0.0) warn_of_walls(setup, warnings);
  return warnings;
}

}  // namespace meniscus::membrane
