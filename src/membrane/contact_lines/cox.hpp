#pragma once

#include <array>
#include <cmath>

#include "meniscus/core/vec.hpp"

namespace meniscus::membrane {

/// Cox's law for a liquid under a gas without viscosity is g(apparent) = g(microscopic) + Ca ln(x / l), where
/// g'(theta) = (theta - sin(theta) cos(theta)) / (2 sin(theta)). This is the same law as a friction zeta on the line:
///   sigma (cos(microscopic) - cos(apparent)) = zeta U,  zeta = mu ln(x / l) cox_friction(microscopic, apparent).
/// The angles are in radians, and may be equal, but not both 0 or both pi.
inline double cox_friction(double microscopic, double apparent) {
  constexpr std::array<std::array<double, 2>, 4> gauss = {{{0.0694318442029737, 0.1739274225687269},
                                                           {0.3300094782075719, 0.3260725774312731},
                                                           {0.6699905217924281, 0.3260725774312731},
                                                           {0.9305681557970263, 0.1739274225687269}}};
  double cosine_slope = 0.0;
  double g_slope = 0.0;
  for (const auto& [place, weight] : gauss) {
    const double theta = std::lerp(microscopic, apparent, place);
    cosine_slope += weight * std::sin(theta);
    g_slope += weight * (theta - 0.5 * std::sin(2.0 * theta)) / (2.0 * std::sin(theta));
  }
  return cosine_slope / g_slope;
}

}  // namespace meniscus::membrane
