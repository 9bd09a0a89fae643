#pragma once

// What the shallow-water scheme does at one cell or one face.

#include <bit>
#include <cmath>
#include <cstdint>

#include "strip.hpp"
#include "vectorised.hpp"

namespace meniscus::cellular {

/// The centred slope, but at most `steepest` times the gentler side's: 1 for minmod, 2 for monotonised central.
inline double limited_slope(double before, double after, double steepest) {
  const double low = steepest * negative_part(greater(before, after));
  const double high = steepest * positive_part(lesser(before, after));
  return within(0.5 * (before + after), low, high);
}

/// A cell's depth, bed and velocity, with the velocity split along and across some axis.
struct Water {
  double h;
  double b;
  double along;
  double across;
};

/// Changes over one cell's width.
struct Slopes {
  double h;
  double level;
  double along;
  double across;
};

/// A solid neighbour counts as the cell's mirror image. Where the bed bends by over a quarter of the depth, the level's
/// slope could tilt the bed within a cell until it dams a sheet or feeds a wave. So there the slopes are gentle, and
/// the level is no steeper than the bed and the depth make it.
inline Slopes slopes_between(const Water& before, const Water& cell, const Water& after) {
  const auto towards = [&](const Water& other) {
    const bool is_open = other.b < solid_bed;
    return Water{choose(is_open, other.h - cell.h, 0.0), choose(is_open, other.b - cell.b, 0.0),
                 choose(is_open, other.along, -cell.along) - cell.along,
                 choose(is_open, other.across - cell.across, 0.0)};
  };
  const Water back = towards(before);
  const Water on = towards(after);
  const bool is_deep = cell.h + negative_part(lesser(back.h, on.h)) >= 4.0 * std::abs(back.b + on.b);
  const double steepest = choose(is_deep, 2.0, 1.0);
  const double h = limited_slope(-back.h, on.h, steepest);
  const double level = limited_slope(-(back.h + back.b), on.h + on.b, steepest);
  const double supported = h + limited_slope(-back.b, on.b, 1.0);
  return {h, choose(is_deep, level, within(level, negative_part(supported), positive_part(supported))),
          limited_slope(-back.along, on.along, steepest), limited_slope(-back.across, on.across, steepest)};
}

/// Depth, speed across a face, and wave speed sqrt(g h).
struct Stream {
  double h;
  double u;
  double c;
};

/// Bounds on the speeds of the waves from a face, and on 0.
struct Fan {
  double slowest;
  double quickest;
};

/// The edge of water that runs onto a dry bed moves at u + 2 c. A wave that stands still on the grid would never be
/// damped, so the fan is widened there, much as by Harten and Hyman (1983).
inline Fan wave_fan(const Stream& left, const Stream& right) {
  const double wet_back = lesser(left.u - left.c, choose(right.h > 0.0, right.u - right.c, left.u));
  const double wet_front = greater(right.u + right.c, choose(left.h > 0.0, left.u + left.c, right.u));
  const double back = choose(left.h > 0.0, wet_back, right.u - 2.0 * right.c);
  const double front = choose(right.h > 0.0, wet_front, left.u + 2.0 * left.c);
  const double margin = lesser(left.c, right.c);
  return {negative_part(lesser(back, 0.5 * (back - margin))), positive_part(greater(front, 0.5 * (front + margin)))};
}

/// Per unit of a face's width. The pressure g h^2 / 2 of a side's own water is taken from the flux that it feels.
struct Flux {
  double mass;
  double along_for_left;
  double along_for_right;
  double across;
  double fastest;  ///< no water that comes from this face is faster: the largest |u| + 2 c
};

/// The HLL flux between the water that stands above the higher bed (Audusse et al. 2004). Water that a wall holds back
/// meets its own mirror image instead. `step` is the right bed less the left one.
inline Flux face_flux(const Water& left, const Water& right, double step, double g) {
  const double h_left = positive_part(left.h - positive_part(step));
  const double h_right = positive_part(right.h + negative_part(step));
  const double held_left = choose(step > 0.5 * solid_bed, left.h, 0.0);
  const double held_right = choose(step < -0.5 * solid_bed, right.h, 0.0);
  const double c_left = std::sqrt(g * greater(h_left, held_left));
  const double c_right = std::sqrt(g * greater(h_right, held_right));
  const double u_left = left.along;
  const double u_right = right.along;

  const auto [slowest, quickest] = wave_fan({h_left, u_left, c_left}, {h_right, u_right, c_right});
  const double per_spread = 1.0 / greater(quickest - slowest, tiny);
  const double from_left = quickest * per_spread * h_left * (u_left - slowest);
  const double from_right = slowest * per_spread * h_right * (quickest - u_right);
  const double mass = from_left + from_right;
  const double carried = from_left * u_left + from_right * u_right;
  const double pressure_jump = 0.5 * g * (h_right - h_left) * (h_right + h_left) * per_spread;

  const double left_rebound = held_left * u_left * (2.0 * positive_part(u_left) + c_left);
  const double right_rebound = held_right * u_right * (2.0 * negative_part(u_right) - c_right);
  const auto reach = [](const Water& side, double c) {
    return greater(std::abs(side.along), std::abs(side.across)) + 2.0 * c;
  };
  return {mass, carried - slowest * pressure_jump + left_rebound, carried - quickest * pressure_jump + right_rebound,
          mass * choose(mass > 0.0, left.across, right.across), greater(reach(left, c_left), reach(right, c_right))};
}

/// x^(-1/3) for x from 1e-37 to 1e38. A third of the exponent gives it to 4%, and Newton's method to rounding.
inline double inverse_cube_root(double x) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(x));
  const auto improved = [x](double r) { return r + r * (1.0 - x * r * r * r) * (1.0 / 3.0); };
  return improved(improved(improved(improved(std::bit_cast<float>(0x54a2fa8cU - bits / 3U)))));
}

/// The factor by which Manning's friction slows water in a backward Euler step, u' + dt g n^2 |u'| u' / h^(4/3) = u.
/// `drag` is dt g n^2.
inline double friction_factor(double h, double speed, double drag) {
  const double r = inverse_cube_root(greater(h, 1e-30));
  return 2.0 / (1.0 + std::sqrt(1.0 + 4.0 * drag * speed * square(r * r)));
}

}  // namespace meniscus::cellular
