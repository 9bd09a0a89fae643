#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "membrane/solids.hpp"
#include "membrane/step/step_control.hpp"
#include "meniscus/membrane/membrane.hpp"
#include "meniscus/model/initial_liquid.hpp"

namespace meniscus::membrane {
namespace {

/// The share of the tank that the initial liquid fills, from a fixed number of samples.
double filled_share(const Case& setup) {
  constexpr int samples = 32;
  const InitialShapes liquid(setup);
  int inside = 0;
  for (int n = 0; n < samples * samples * samples; ++n) {
    const Index3 place = {n % samples, n / samples % samples, n / (samples * samples)};
    const Vec3 share = Vec3(place[0] + 0.5, place[1] + 0.5, place[2] + 0.5) / samples;
    inside += liquid.level(setup.domain.origin + share.cwiseProduct(setup.domain.size())) < 0.0 ? 1 : 0;
  }
  return inside / cube(samples);
}

double expected_memory(const Case& setup, double step) {
  const double dx = setup.domain.spacing;
  const double cells = setup.domain.size().prod() / cube(dx);
  const double liquid_cells = filled_share(setup) * cells;
  double area = 8.0 * square(std::cbrt(liquid_cells) * setup.membrane.refinement);  // in squared edges
  for (const Body& body : setup.bodies) {
    area += body.shape->mass_properties().area / square(edge_length_on(*body.shape, setup));
  }
  const bool monolithic = setup.liquid.viscosity * step > setup.liquid.density * square(dx);
  return 300.0 * cells + (monolithic ? 6000.0 : 1200.0) * liquid_cells + 4000.0 * area;
}

/// The greatest that the case starts with, or that its liquid reaches as it falls through the height of its surface.
double likely_speed(const Case& setup) {
  double speed = 0.0;
  for (const Body& body : setup.bodies) speed = std::max(speed, body.velocity.bound());
  for (const InitialLiquid& liquid : setup.initial) {
    const Drop* drop = std::get_if<Drop>(&liquid.shape);
    const LiquidBox* box = std::get_if<LiquidBox>(&liquid.shape);
    const double top = drop != nullptr ? drop->center.z() : box != nullptr ? box->max.z() : setup.domain.origin.z();
    const double height = std::max(top - setup.domain.origin.z(), 0.0);
    const double falling = std::sqrt(2.0 * setup.gravity(0.0).norm() * height);
    const double creeping =
        setup.liquid.density * setup.gravity(0.0).norm() * square(height) / (3.0 * setup.liquid.viscosity);
    speed = std::max(speed, std::hypot(liquid.velocity.norm(), std::fmin(falling, creeping)));
  }
  return speed;
}

void warn_of_bodies(const Case& setup, std::vector<std::string>& warnings) {
  const double dx = setup.domain.spacing;
  for (const Body& body : setup.bodies) {
    const double radius = body.shape->mass_properties().feature_radius();
    if (radius < least_radius * dx) {
      warnings.push_back(
          fmt::format("body \"{}\" is thinner than the surface mesh can follow; use a spacing under {:.3g} m",
                      body.name, radius / least_radius));
    }
    const double speed = body.velocity.bound() + radius * body.angular_velocity.bound();
    const double layer = std::sqrt(setup.liquid.viscosity / setup.liquid.density * radius / speed);
    if (layer > 0.0 && layer < dx) {
      warnings.push_back(fmt::format(
          "the boundary layer on body \"{}\" ({:.3g} m) is thinner than a cell, so its viscous drag is rough",
          body.name, layer));
    }
  }
}

void warn_of_liquid(const Case& setup, std::vector<std::string>& warnings) {
  const double dx = setup.domain.spacing;
  for (std::size_t i = 0; i < setup.initial.size(); ++i) {
    const auto* drop = std::get_if<Drop>(&setup.initial[i].shape);
    const auto* jet = std::get_if<Jet>(&setup.initial[i].shape);
    const double radius = drop != nullptr ? drop->radius : jet != nullptr ? jet->radius : HUGE_VAL;
    if (radius < 3.0 * dx) {
      warnings.push_back(
          fmt::format("initial.{} has {:.2g} cells to its radius; it needs 3 to keep its shape, and 8 for 1% accuracy",
                      i, radius / dx));
    }
  }
  const double sigma = setup.liquid.surface_tension.largest();
  const double capillary_length = std::sqrt(sigma / (setup.liquid.density * setup.gravity(0.0).norm()));
  if (sigma > 0.0 && capillary_length < 2.0 * open_edge_length(setup)) {
    warnings.push_back(fmt::format(
        "the capillary length ({:.3g} m) is under two edges of the surface mesh, so menisci are not resolved",
        capillary_length));
  }
}

// The tank's gravest wave has the thickest boundary layer that an oscillation gives.
void warn_of_walls(const Case& setup, std::vector<std::string>& warnings) {
  if (std::ranges::all_of(setup.domain.sides, [](const Side& side) { return side.wetting.slip; })) return;
  const Liquid& liquid = setup.liquid;
  if (liquid.viscosity == 0.0) {
    warnings.emplace_back("a liquid without viscosity slips on every wall, whatever `slip` says");
    return;
  }
  const double k = pi / setup.domain.size().head<2>().maxCoeff();
  const double omega =
      std::sqrt(setup.gravity(0.0).norm() * k + liquid.surface_tension.largest() * cube(k) / liquid.density);
  const double layer = std::sqrt(2.0 * liquid.viscosity / (liquid.density * omega));
  if (layer < setup.domain.spacing) {
    warnings.push_back(fmt::format(
        "a wave's boundary layer on the sides without slip ({:.3g} m) is thinner than a cell, so its friction is rough",
        layer));
  }
}

}  // namespace

Forecast forecast(const Case& setup) {
  // Automatic steps are a few times the shortest while the surface is lively, and far longer once it is calm.
  const double step =
      setup.time.step.value_or(std::min(4.0 * shortest_step(setup), setup.domain.spacing / likely_speed(setup)));
  Forecast forecast{expected_memory(setup, step), std::ceil(setup.time.end / step - 1e-6) + 0.0, {}};
  warn_of_bodies(setup, forecast.warnings);
  warn_of_liquid(setup, forecast.warnings);
  warn_of_walls(setup, forecast.warnings);
  return forecast;
}

}  // namespace meniscus::membrane
