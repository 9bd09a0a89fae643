#pragma once

#include <numbers>

#include "meniscus/particles/portable.hpp"

/// The cubic spline that reaches two spacings:  W = ((2 - r)+^3 - 4 (1 - r)+^3) / (4 pi).
namespace meniscus::sph::spline {

inline constexpr float reach = 2.0F;
inline constexpr float scale = 0.25F * std::numbers::inv_pi_v<float>;

// These take a number or lanes of them.

template <class Real>
PORTABLE Real short_of(float limit, Real r) {
  return limit - r > Real{} ? limit - r : Real{};
}

template <class Real>
PORTABLE Real value(Real r) {
  const Real outer = short_of(2.0F, r);
  const Real inner = short_of(1.0F, r);
  return scale * (outer * outer * outer - 4.0F * inner * inner * inner);
}

/// F = W'(r) / r, so that grad W = F x. It is finite where two particles coincide.
template <class Real>
PORTABLE Real slope(Real r) {
  const Real outer = short_of(2.0F, r);
  return scale * (r < 1.0F ? 9.0F * r - 12.0F : -3.0F * outer * outer / r);
}

}  // namespace meniscus::sph::spline
