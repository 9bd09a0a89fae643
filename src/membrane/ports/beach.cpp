#include "membrane/ports/beach.hpp"

#include <cmath>

namespace meniscus::membrane {

// Under the friction rho c a wave on deep liquid fades at the rate k c / (2 c_g) along its way, where c_g is its group
// velocity. So c rises as the square of the way into the strip, to twice the c_g of a wave that is as long as the strip
// is wide. That wave comes back with 2% of its height, and shorter ones with less.
double beach_friction(const Case& setup, const Loads& loads, const Vec3& point) {
  const double rho = setup.liquid.density;
  double friction = 0.0;
  for (const SolidId solid : tank_sides) {
    const Side& side = setup.domain.side(solid);
    if (side.kind != Side::Kind::absorbing) continue;
    const double way = 1.0 - std::abs(point[solid.axis()] - solid.coordinate(setup.domain.bounds())) / side.width;
    const double k = 2.0 * pi / side.width;
    const double omega = std::sqrt(loads.gravity.norm() * k + loads.tension * cube(k) / rho);
    if (way <= 0.0 || omega == 0.0) continue;
    friction += rho * square(way) * (loads.gravity.norm() + 3.0 * loads.tension * square(k) / rho) / omega;
  }
  return friction;
}

}  // namespace meniscus::membrane
