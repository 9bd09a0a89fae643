#pragma once

#include <numbers>

#include "meniscus/particles/tensors.hpp"
#include "meniscus/sph/kernel.hpp"

// What a particle i and its neighbour j do to each other, and what i makes of its sums over j. `Number` is a float, or
// lanes of them; nothing here knows how neighbours are found or stored.
//
// The spacing, the rest density and a particle's mass are 1. For a pair x = x_i - x_j and u = u_i - u_j, r = |x|, and
// `gradient` is grad W. A solid adds psi to the density, and B_n and B_t to the moment M.

namespace meniscus::sph {

/// How a particle's neighbours lie around it.
template <class Number>
struct Moments {
  Number density = spline::value(Number{});  ///< rho = sum W
  Vector3<Number> imbalance;                 ///< e = sum grad W, which is 0 in a perfect lattice
  Symmetric3<Number> second;                 ///< M = -sum grad W x^T, which is I there
  Number squares = {};                       ///< sum |grad W|^2

  PORTABLE void add(const Vector3<Number>& x, Number r, Number slope) {
    const Vector3<Number> gradient = slope * x;
    density += spline::value(r);
    imbalance += gradient;
    second -= Symmetric3<Number>::parallel_dyad(gradient, x);
    squares += gradient.dot(gradient);
  }
};

/// theta: 1 for a particle whose neighbours and solids surround it, and 0 at the free surface. It is given rho and |e|.
template <class Number>
PORTABLE Number enclosure(Number density, Number imbalance) {
  return clamped((0.3F - imbalance) * 5.0F, 0.0F, 1.0F) * clamped((density - 0.8F) * 10.0F, 0.0F, 1.0F);
}

/// The inverse of a moment, which is finite even for a particle that has no neighbours.
template <class Number>
PORTABLE Symmetric3<Number> inverse_moment(const Symmetric3<Number>& moment) {
  return (moment + Symmetric3<Number>::isotropic(0.001F - Number{})).inverse();
}

/// How the pressure and the velocity vary around a particle.
template <class Number>
struct Differences {
  Vector3<Number> pressure;  ///< sum (p_j - p_i) grad W
  /// sum (u_j - u_i) grad W^T, by rows.
  Vector3<Number> velocity_x, velocity_y, velocity_z;
  Number squared_spread = {};  ///< max |u|^2
  Number exposure = {};        ///< max (kappa_j - r / 4.5), which carries the surface's kappa = 1 inwards

  PORTABLE void add(const Vector3<Number>& x, Number r, Number pressure_rise, const Vector3<Number>& u,
                    Number other_exposure) {
    const Vector3<Number> gradient = spline::slope(r) * x;
    pressure += pressure_rise * gradient;
    velocity_x -= u.x * gradient;
    velocity_y -= u.y * gradient;
    velocity_z -= u.z * gradient;
    squared_spread = greater(u.dot(u), squared_spread);
    exposure = r > 0.0F ? greater(other_exposure - r * (1.0F / 4.5F), exposure) : exposure;
  }

  /// S, which is exact for a linear flow. It is given the inverse of M.
  PORTABLE Symmetric3<Number> strain_rate(const Symmetric3<Number>& inverse) const {
    const Vector3<Number> a = inverse.times(velocity_x);
    const Vector3<Number> b = inverse.times(velocity_y);
    const Vector3<Number> c = inverse.times(velocity_z);
    return {{a.x, b.y, c.z}, 0.5F * Vector3<Number>{b.z + c.y, a.z + c.x, a.y + b.x}};
  }
};

/// L - I = theta (M^-1 - I) / 2. The whole correction would make a drop gain energy.
template <class Number>
PORTABLE Symmetric3<Number> gradient_correction(Number theta, const Symmetric3<Number>& moment) {
  return (inverse_moment(moment) - Symmetric3<Number>::isotropic(1.0F - Number{})).scaled(0.5F * theta);
}

/// delta = -theta min(2 max |u|, 1/2) e, which evens out the particles as fast as the flow disorders them.
template <class Number>
PORTABLE Vector3<Number> regularising_shift(Number theta, Number spread, const Vector3<Number>& imbalance) {
  return (-theta * lesser(2.0F * spread, 0.5F - Number{})) * imbalance;
}

/// The viscous force for a unit viscosity, over x:  -w(r) u . x,  with w ~ (4 - r^2)^3.
/// The integral of w with x^2 y^2 / 2 is 1. This w resists every shear alike even on a cubic lattice, where the usual
/// |grad W| / r^3 is 30% weak along the axes.
template <class Number>
PORTABLE Number viscous_pull(const Vector3<Number>& x, const Vector3<Number>& u) {
  constexpr float scale = 45045.0F / 4096.0F * std::numbers::inv_pi_v<float>;
  const Number t = 1.0F - 0.25F * x.dot(x);
  return -scale * t * t * t * u.dot(x);
}

/// The viscosities of a step's filter.
struct Filter {
  float steady;
  float most;       ///< that an explicit step can bear
  float per_speed;  ///< 1 over the step's unit of speed
};

/// The filter's force over x, with the velocities in any unit. It is Monaghan's (2005) artificial viscosity,
/// 10 nu s grad W  with  s = u . x / r^2. Its steady part spares 0.8 of what the pair's mean rate of strain explains,
/// so it damps the particles' jitter five times as much as a smooth flow. A part with nu = |s| calms impacts.
template <class Number>
PORTABLE Number filtering_pull(const Vector3<Number>& x, const Vector3<Number>& gradient, const Vector3<Number>& u,
                               const Symmetric3<Number>& sum_of_strain_rates, const Filter& filter) {
  constexpr float trust = 0.8F;
  const Number inverse_square = 1.0F / (x.dot(x) + 0.01F);
  const Number weight = filter.per_speed * inverse_square;
  const Number strain = weight * u.dot(x);
  const Number explained = 0.5F * trust * weight * sum_of_strain_rates.along(x);
  const Number calming = lesser(greater(strain, -strain), filter.most - filter.steady - Number{});
  return 10.0F * inverse_square * gradient.dot(x) * (filter.steady * (strain - explained) + calming * strain);
}

/// What j adds to the smoothed pressure of i:  W (p_j - p_i - (gamma_i + gamma_j) . x_ji / 2) / 2,  where gamma is the
/// pressure's gradient. It is 0 for any quadratic pressure.
template <class Number>
PORTABLE Number pressure_smoothing(const Vector3<Number>& x, Number r, Number pressure_rise,
                                   const Vector3<Number>& sum_of_gradients) {
  return 0.5F * spline::value(r) * (pressure_rise + 0.5F * sum_of_gradients.dot(x));
}

/// The pair's part of the gradient that keeps momentum:  (p_i L_j + p_j L_i) grad W.  It is given each L - I.
template <class Number>
PORTABLE Vector3<Number> corrected_push(const Vector3<Number>& gradient, Number own, Number other,
                                        const Symmetric3<Number>& own_correction,
                                        const Symmetric3<Number>& other_correction) {
  return (own + other) * gradient + (other_correction.scaled(own) + own_correction.scaled(other)).times(gradient);
}

/// The pair's part of the gradient G in the solves:  (p_i + p_j) grad W.
template <class Number>
PORTABLE Vector3<Number> plain_push(const Vector3<Number>& gradient, Number own, Number other) {
  return (own + other) * gradient;
}

/// The pair's part of its adjoint, the rise in density:  u . grad W.
template <class Number>
PORTABLE Number compression(const Vector3<Number>& gradient, const Vector3<Number>& u) {
  return gradient.dot(u);
}

}  // namespace meniscus::sph
