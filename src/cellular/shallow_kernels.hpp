#pragma once

// What the shallow-water scheme does at one cell or one face.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "tile.hpp"
#include "vectorised.hpp"

namespace meniscus::cellular {

/// The centred slope, but at most `steepest` times the gentler side's: 1 for minmod, 2 for monotonised central.
inline double limited_slope(double before, double after, double steepest) {
  const double sum = before + after;
  const double size = lesser(steepest * lesser(std::abs(before), std::abs(after)), 0.5 * std::abs(sum));
  return choose(before * after > 0.0, std::copysign(size, sum), 0.0);
}

inline double minmod(double a, double b) { return within(0.0, lesser(a, b), greater(a, b)); }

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

/// Whether solid cells may be near. Where none is, either gives the same bits.
enum class Walls { absent, near };

/// A solid neighbour counts as the cell's mirror image. Where the bed bends by over a quarter of the depth, the level's
/// slope could tilt the bed within a cell until it dams a sheet or feeds a wave. So there the slopes are gentle, and
/// the level is no steeper than the bed and the depth make it.
template <Walls walls>
Slopes slopes_between(const Water& before, const Water& cell, const Water& after) {
  const bool is_open_before = walls == Walls::absent || before.b < solid_bed;
  const bool is_open_after = walls == Walls::absent || after.b < solid_bed;
  const Water in{choose(is_open_before, cell.h - before.h, 0.0), choose(is_open_before, cell.b - before.b, 0.0),
                 cell.along - choose(is_open_before, before.along, -cell.along),
                 choose(is_open_before, cell.across - before.across, 0.0)};
  const Water out{choose(is_open_after, after.h - cell.h, 0.0), choose(is_open_after, after.b - cell.b, 0.0),
                  choose(is_open_after, after.along, -cell.along) - cell.along,
                  choose(is_open_after, after.across - cell.across, 0.0)};
  const double shallowest =
      lesser(cell.h, lesser(choose(is_open_before, before.h, cell.h), choose(is_open_after, after.h, cell.h)));
  const bool is_deep = shallowest >= 4.0 * std::abs(out.b - in.b);
  const double steepest = choose(is_deep, 2.0, 1.0);
  const double h = limited_slope(in.h, out.h, steepest);
  const double level = limited_slope(in.h + in.b, out.h + out.b, steepest);
  return {h, choose(is_deep, level, minmod(level, h + minmod(in.b, out.b))),
          limited_slope(in.along, out.along, steepest), limited_slope(in.across, out.across, steepest)};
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
template <Walls walls>
Flux face_flux(const Water& left, const Water& right, double step, double g) {
  const double h_left = positive_part(left.h - positive_part(step));
  const double h_right = positive_part(right.h + negative_part(step));
  const double held_left = choose(walls == Walls::near && step > 0.5 * solid_bed, left.h, 0.0);
  const double held_right = choose(walls == Walls::near && step < -0.5 * solid_bed, right.h, 0.0);
  const double c_left = std::sqrt(g * (walls == Walls::near ? greater(h_left, held_left) : h_left));
  const double c_right = std::sqrt(g * (walls == Walls::near ? greater(h_right, held_right) : h_right));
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

/// The normal of a face that follows a bank, along and across its axis, and its length in cells.
struct Facing {
  double along;
  double across;
  double length;

  Water turned(const Water& water) const {
    return {water.h, water.b, along * water.along + across * water.across, along * water.across - across * water.along};
  }
  /// The components along and across the axis of a flux of momentum, through the whole face.
  std::array<double, 2> turned_back(double normal, double tangential) const {
    return {length * (along * normal - across * tangential), length * (across * normal + along * tangential)};
  }
};

/// x^(-1/3) for a positive x. A third of the exponent gives it to 4%. With e = 1 - x r^3 it is r (1 -
/// e)^(-1/3), and a round of that series gives it to 2e-5, and two to rounding.
inline double inverse_cube_root(double x) {
  std::uint64_t third =
      std::bit_cast<std::uint64_t>(x) >> 2U;  // 1/4 + 1/16 + ..., since vectors cannot divide integers
  for (const unsigned shift : {2U, 4U, 8U, 16U}) third += third >> shift;
  auto r = std::bit_cast<double>(0x553ef0ff289dd796U - third);
  for (int round = 0; round < 2; ++round) {
    const double e = 1.0 - (x * r) * (r * r);
    r += (r * e) * ((1.0 / 3.0 + 2.0 / 9.0 * e) + 14.0 / 81.0 * (e * e));
  }
  return r;
}

/// The factor by which Manning's friction slows water in a backward Euler step, u' + dt g n^2 |u'| u' / h^(4/3) = u.
/// `stiffness` is dt g n^2 |u| / h^(4/3).
inline double friction_factor(double stiffness) { return 1.0 / (0.5 + std::sqrt(0.25 + stiffness)); }

}  // namespace meniscus::cellular
