#include <algorithm>
#include <cmath>

#include "membrane/solids.hpp"
#include "membrane/start/warnings.hpp"
#include "membrane/state.hpp"
#include "meniscus/membrane/membrane.hpp"
#include "meniscus/model/initial_liquid.hpp"

namespace meniscus::membrane {
namespace {

/// The share of the tank's cells that the initial liquid fills, from a fixed number of samples.
double filled_share(const Case& setup) {
  constexpr int samples = 32;
  const InitialShapes liquid(setup);
  int inside = 0;
  for (int n = 0; n < samples * samples * samples; ++n) {
    const Index3 place = {n % samples, n / samples % samples, n / (samples * samples)};
    const Vec3 share = Vec3(place[0] + 0.5, place[1] + 0.5, place[2] + 0.5) / samples;
    const Vec3 coordinates = share.cwiseProduct(to_vector(setup.domain.cells)).array() - 0.5;
    inside += liquid.level(lattice_of(setup.domain).point(coordinates)) < 0.0 ? 1 : 0;
  }
  return inside / cube(samples);
}

double expected_memory(const Case& setup, double step) {
  const double dx = setup.domain.narrowest(setup.domain.bounds()).minCoeff();
  const double cells = to_vector(setup.domain.cells).prod();
  const double liquid_cells = filled_share(setup) * cells;
  double area = 8.0 * square(std::cbrt(liquid_cells) * setup.membrane.refinement);  // in squared edges
  for (const Body& body : setup.bodies) {
    area += body.shape->mass_properties().area / square(edge_length_on(*body.shape, body.position, setup));
  }
  const bool monolithic = setup.liquid.viscosity * step > setup.liquid.density * square(dx);
  return 250.0 * cells + (monolithic ? 6000.0 : 700.0) * liquid_cells + 4000.0 * area;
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
    const double falling = std::sqrt(2.0 * setup.gravity.bound() * height);
    const double creeping =
        setup.liquid.density * setup.gravity.bound() * square(height) / (3.0 * setup.liquid.viscosity);
    speed = std::max(speed, std::hypot(liquid.velocity.norm(), std::fmin(falling, creeping)));
  }
  return speed;
}

}  // namespace

Forecast forecast(const Case& setup) {
  // Automatic steps are a few times the shortest while the surface is lively, and far longer once it is calm.
  const double step = setup.time.step.value_or(
      std::min(4.0 * shortest_step(setup), setup.domain.finest_resolution() / likely_speed(setup)));
  return {expected_memory(setup, step), std::ceil(setup.time.end / step - 1e-6) + 0.0, warnings_of_resolution(setup)};
}

}  // namespace meniscus::membrane
