#pragma once

#include <cmath>

#include "support/study.hpp"

namespace meniscus {

/// The root of a rising function.
template <class Function>
double bisect(Function function, double low, double high) {
  for (int halving = 0; halving < 40; ++halving) (function(0.5 * (low + high)) > 0.0 ? high : low) = 0.5 * (low + high);
  return low;
}

/// A sphere on water in a round tank, whose wall the surface meets squarely: the exact axisymmetric solution.
/// Its state is named by `wet`, the angle from its lowest point to the contact line.
struct FloatingSphere {
  double radius;
  double contact_angle;
  double tank_area;

  /// The contact line's depth below the level of ambient pressure. Along the meniscus, with slope psi at (r, z),
  /// sigma (d psi / ds + sin(psi) / r) = rho g z. A start that is too high curls up before the wall, and one that is
  /// too low curls down.
  double line_depth(double wet) const {
    const auto rate = [](const Vec3& s) {
      return Vec3(std::cos(s[2]), std::sin(s[2]), rho * g * s[1] / sigma - std::sin(s[2]) / s[0]);
    };
    const auto slope_at_wall = [&](double z) {
      const double ds = radius / 100.0;
      const double wall = std::sqrt(tank_area / pi);
      Vec3 state(radius * std::sin(wet), z, wet + contact_angle - pi);
      while (state[0] < wall && std::abs(state[2]) < 0.75 * pi) state += ds * rate(state + 0.5 * ds * rate(state));
      return state[2] - (state[0] > wall ? (state[0] - wall) * rate(state)[2] : 0.0);
    };
    return -bisect(slope_at_wall, -6.0 * mm, 6.0 * mm);
  }

  /// The mass that tension and pressure carry.
  double load(double wet) const {
    const double r = radius * std::sin(wet);
    const double cap = pi * cube(radius) * (2.0 - 3.0 * std::cos(wet) + cube(std::cos(wet))) / 3.0;
    return 2.0 * pi * r * sigma * std::sin(wet + contact_angle - pi) / g + rho * (pi * r * r * line_depth(wet) + cap);
  }

  double volume() const { return 4.0 / 3.0 * pi * cube(radius); }
  double deepest_wet() const {
    return bisect([&](double wet) { return load(wet - 0.02) - load(wet + 0.02); }, pi - contact_angle, pi - 0.3);
  }
  double greatest_density() const { return load(deepest_wet()) / volume(); }

  /// Of the centre, above the level that the water would have without the sphere.
  double height(double density) const {
    const double mass = density * volume();
    const double wet = bisect([&](double w) { return load(w) - mass; }, 0.3, deepest_wet());
    return radius * std::cos(wet) - line_depth(wet) + mass / (rho * tank_area);
  }
};

}  // namespace meniscus
