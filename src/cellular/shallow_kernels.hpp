#pragma once

// What the shallow-water scheme does at one cell or one face.

#include <array>
#include <cmath>

#include "roots.hpp"
#include "tile.hpp"
#include "vectorised.hpp"

namespace meniscus::cellular {

/// Whichever is nearer to 0, or 0 if their signs differ.
inline double minmod(double a, double b) { return within(0.0, lesser(a, b), greater(a, b)); }

/// From the changes `in` and `out` between three cells' centres, the change from the middle one's to its face: by the
/// monotonised central limiter if it may be steep, or else by minmod.
inline double limited_slope(double in, double out, bool may_be_steep) {
  const double centred = choose(may_be_steep, 0.25, 0.5) * (in + out);
  return choose(may_be_steep, 1.0, 0.5) *
         within(centred, negative_part(greater(in, out)), positive_part(lesser(in, out)));
}

/// A cell's depth, bed and velocity, with the velocity split along and across some axis.
struct Water {
  double h;
  double b;
  double along;
  double across;
};

/// Changes over half a cell's width.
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
  const double h = limited_slope(in.h, out.h, is_deep);
  const double level = limited_slope(in.h + in.b, out.h + out.b, is_deep);
  return {h, choose(is_deep, level, minmod(level, h + 0.5 * minmod(in.b, out.b))),
          limited_slope(in.along, out.along, is_deep), limited_slope(in.across, out.across, is_deep)};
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
  const double left_back = left.u - left.c;
  const double left_front = left.u + left.c;
  const double right_back = right.u - right.c;
  const double right_front = right.u + right.c;
  const double back =
      choose(left.h > 0.0, choose(right.h > 0.0, lesser(left_back, right_back), left_back), right_back - right.c);
  const double front =
      choose(right.h > 0.0, choose(left.h > 0.0, greater(left_front, right_front), right_front), left_front + left.c);
  const double margin = lesser(left.c, right.c);
  return {negative_part(lesser(back, 0.5 * (back - margin))), positive_part(greater(front, 0.5 * (front + margin)))};
}

/// Per unit of a face's width. The pressure g h^2 / 2 of a side's own water is taken from the flux that it feels.
struct Flux {
  double mass;
  double along_for_left;
  double along_for_right;
  double across;
};

/// The depth that a wall holds back, on the side from which the bed rises by `rise`.
template <Walls walls>
double held_back(const Water& side, double rise) {
  return choose(walls == Walls::near && rise > 0.5 * solid_bed, positive_part(side.h), 0.0);
}

/// At a face, the depths on the left and right above the higher bed, and then the speeds of their waves.
using Meeting = std::array<double, 4>;

/// `step` is the right bed less the left one.
template <Walls walls>
Meeting meeting_of(const Water& left, const Water& right, double step, double g) {
  const double h_left = positive_part(left.h - positive_part(step));
  const double h_right = positive_part(right.h + negative_part(step));
  const auto wave_speed = [g](double h, double held) {
    return rough_root(g * (walls == Walls::near ? greater(h, held) : h));
  };
  return {h_left, h_right, wave_speed(h_left, held_back<walls>(left, step)),
          wave_speed(h_right, held_back<walls>(right, -step))};
}

/// The HLL flux between the water that stands above the higher bed (Audusse et al. 2004). Water that a wall holds back
/// meets its own mirror image instead.
template <Walls walls>
Flux face_flux(const Water& left, const Water& right, double step, double g, const Meeting& meeting) {
  const auto [h_left, h_right, c_left, c_right] = meeting;
  const double u_left = left.along;
  const double u_right = right.along;

  const auto [slowest, quickest] = wave_fan({h_left, u_left, c_left}, {h_right, u_right, c_right});
  const double per_spread = 1.0 / greater(quickest - slowest, tiny);
  const double from_left = quickest * per_spread * h_left * (u_left - slowest);
  const double from_right = slowest * per_spread * h_right * (quickest - u_right);
  const double mass = from_left + from_right;
  const double carried = from_left * u_left + from_right * u_right;
  const double pressure_jump = 0.5 * g * (h_right - h_left) * (h_right + h_left) * per_spread;

  const double left_rebound = held_back<walls>(left, step) * u_left * (2.0 * positive_part(u_left) + c_left);
  const double right_rebound = held_back<walls>(right, -step) * u_right * (2.0 * negative_part(u_right) - c_right);
  return {mass, carried - slowest * pressure_jump + left_rebound, carried - quickest * pressure_jump + right_rebound,
          mass * choose(mass > 0.0, left.across, right.across)};
}

template <Walls walls>
Flux face_flux(const Water& left, const Water& right, double step, double g) {
  return face_flux<walls>(left, right, step, g, meeting_of<walls>(left, right, step, g));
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

struct Fraction {
  double numerator;
  double denominator;
};

/// The share u' / u of the speed that Manning's friction leaves in a backward Euler step,
/// u' + dt g n^2 |u'| u' / h^(4/3) = u. Its inverse d solves d^2 - d = dt g n^2 |u| / h^(4/3), the `stiffness`. A step
/// of Newton's method brings that to 2e-10.
inline Fraction friction_factor(double stiffness) {
  const double d = 0.5 + rough_root(0.25 + stiffness);
  return {2.0 * d - 1.0, square(d) + stiffness};
}

}  // namespace meniscus::cellular
