#pragma once

#include <algorithm>
#include <cmath>

#include "meniscus/input/case.hpp"

namespace meniscus::membrane {

/// How a surfactant's coverage c lowers the tension of a `clean` surface. Past the least tension it does no more.
class TensionLaw {
 public:
  TensionLaw(const Surfactant& soap, double clean)
      : is_linear_(soap.law == Surfactant::Law::linear), elasticity_(soap.elasticity) {
    constexpr double most = 30.0;  // keeps Langmuir's coverage under 1
    const double drop = elasticity_ > 0.0 ? std::max(clean - soap.least_tension, 0.0) / elasticity_ : 0.0;
    collapse_ = is_linear_ ? drop : -std::expm1(-std::min(drop, most));
  }

  /// The surface pressure, sigma_0 - sigma, in N/m.
  double pressure(double coverage) const {
    const double c = std::clamp(coverage, 0.0, collapse_);
    return elasticity_ * (is_linear_ ? c : -std::log1p(-c));
  }

  /// Gibbs's elasticity, -c dsigma/dc. Past the collapse it is that of a film that spreads again.
  double modulus(double coverage) const {
    const double c = std::clamp(coverage, 0.0, collapse_);
    return elasticity_ * (is_linear_ ? c : c / (1.0 - c));
  }

  /// The free energy g of the soap on an `area`, beyond a clean surface's. Its derivative by the area is minus the
  /// pressure.
  double energy(double soap, double area) const {
    const double c = std::min(soap / area, collapse_);
    if (!(c > 0.0)) return 0.0;
    const double potential = elasticity_ * (is_linear_ ? std::log(c) + 1.0 : std::log(c / (1.0 - c)));  // dg/dc
    return potential * soap - pressure(c) * area;
  }

 private:
  bool is_linear_;
  double elasticity_;
  double collapse_;  ///< the coverage that gives the least tension
};

}  // namespace meniscus::membrane
