#pragma once

#include <array>
#include <vector>

#include "meniscus/core/metric.hpp"

namespace meniscus {

// The cell centres are the corners of a second lattice, of "dual cells". Dual cell (i, j, k) has the centre of cell
// (i, j, k) as its lowest corner, and half of each outermost one lies outside the tank. Corner c, 0 to 7, is offset
// by its bits along x, y and z, and has the trilinear basis function phi_c. Lengths here are in units of
// the dual cell's sides.

constexpr int corner_bit(int corner, int axis) { return (corner >> axis) & 1; }

constexpr Index3 corner_of(const Index3& dual_cell, int corner) {
  return {dual_cell[0] + corner_bit(corner, 0), dual_cell[1] + corner_bit(corner, 1),
          dual_cell[2] + corner_bit(corner, 2)};
}

/// For each corner of a dual cell, an integral of its basis function.
using CornerVolumes = Eigen::Matrix<double, 8, 1>;

/// (c, s): an integral of [b (1 - b) - a (1 - a)] times the lower or upper basis function s along axis c, where a and b
/// are the coordinates along the next two axes. It is zero over a whole dual cell.
using Twists = Eigen::Matrix<double, 3, 2>;

/// Exact integrals over the part of a triangle in one dual cell. N_j is the linear basis function of the triangle's
/// corner j.
struct Fragment {
  explicit Fragment(const Index3& place) : dual_cell(place) {}

  Index3 dual_cell;
  double shadow = 0.0;  ///< the whole triangle's signed area seen from above
  /// (c, j): the integral of phi_c N_j, as a share of the triangle's area.
  Eigen::Matrix<double, 8, 3> basis;
  /// The integral of phi_c over the prism between the fragment and the dual cell's bottom (or the floor, if higher),
  /// negative where the triangle faces down.
  CornerVolumes prism;
  /// The same for the twist weights, and for them over a whole dual cell beneath the fragment.
  Twists prism_twists;
  Twists cover_twists;
};

/// Replaces `fragments` with the parts of a triangle.
void clip_triangle(const std::array<Vec3, 3>& corners, const Metric& metric, std::vector<Fragment>& fragments);

/// Integrals of the lower and upper basis function along z, from a dual cell's bottom (or the floor) up to height t in
/// it.
inline std::array<double, 2> basis_integrals(double t, int dual_k) {
  const double bottom = dual_k < 0 ? 0.5 : 0.0;
  const double upper = 0.5 * (t * t - bottom * bottom);
  return {t - bottom - upper, upper};
}

}  // namespace meniscus
