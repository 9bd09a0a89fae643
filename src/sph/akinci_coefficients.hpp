#pragma once

#include <algorithm>
#include <cmath>

#include "meniscus/input/case.hpp"
#include "meniscus/sph/kernel.hpp"

namespace meniscus::sph {

/// In m/s^2, with the spacing as the splines' unit of length. Unless the case gives them, they follow from sigma.
struct AkinciCoefficients {
  static constexpr double tension_of_cohesion = 0.00298 * square(spline::reach);  // by the Kirkwood-Buff integral
  static constexpr double tension_of_curvature = square(spline::reach) / 0.335;

  AkinciCoefficients(const Case& setup, double sigma, double angle) {
    const double rho = setup.liquid.density;
    const double pull = sigma / (rho * square(setup.domain.spacing));
    const SphSettings& given = setup.sph;
    cohesion = given.cohesion ? rho * *given.cohesion : pull / tension_of_cohesion;
    curvature = given.curvature.value_or(pull / tension_of_curvature);
    adhesion = given.adhesion ? rho * *given.adhesion : 4.0 * cohesion * (1.0 + std::cos(angle));
  }

  double cohesion;
  double curvature;
  double adhesion;
};

/// The tension in N/m that limits the step with Akinci's forces, which are stiffer than their sigma.
inline double akinci_stiffness(const Case& setup) {
  const AkinciCoefficients most(setup, setup.liquid.surface_tension.largest(), 0.0);
  const double pull = std::max(std::max(most.cohesion, most.adhesion / 8.0) * AkinciCoefficients::tension_of_cohesion,
                               most.curvature * AkinciCoefficients::tension_of_curvature);
  return 4.0 * pull * setup.liquid.density * square(setup.domain.spacing);
}

}  // namespace meniscus::sph
