#include "survey.hpp"

#include <cmath>

#include "conversions.hpp"

namespace meniscus::sph {

Survey survey(const Flow& flow, const Case& setup) {
  const auto count = static_cast<double>(flow.count_over_ranks());
  if (count == 0.0) return {};
  const Domain& domain = setup.domain;
  const Totals totals = flow.totals();
  const Extent cubes = totals.extent.padded(0.5);
  const Bounds extent = {in_tank(domain, cubes.low), in_tank(domain, cubes.high)};
  return {.volume = count * cube(domain.spacing),
          .kinetic_energy = 0.5 * setup.liquid.density * cube(domain.spacing) * totals.squared_speed_sum,
          .max_speed = std::sqrt(totals.top_squared_speed),
          .centre = in_tank(domain, Vec3(eigen(totals.position_sum) / count)),
          .extent = extent,
          .head = setup.gravity.bounds().dot(extent.sizes())};
}

}  // namespace meniscus::sph
