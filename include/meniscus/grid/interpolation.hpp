#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "meniscus/grid/clipping.hpp"
#include "meniscus/grid/grid.hpp"

namespace meniscus {

/// Lagrange interpolation on `points` samples an axis: 2 is trilinear, 4 tricubic. Beyond the tank's sides the
/// samples are mirror images, which makes the sides free of slip and of flux.
template <int points>
class Stencil {
 public:
  static constexpr int cell_centres = -1;

  /// For the faces along `axis`, or the cell centres, at lattice `coordinates` within the tank and the halo.
  Stencil(const Grid& grid, const Vec3& coordinates, int axis = cell_centres)
      : start_(grid.face(std::max(axis, 0), grid.index({0, 0, 0}))) {
    for (int a = 0; a < 3; ++a) {
      const bool staggered = a == axis;
      const double place = coordinates[a] + (staggered ? 1.5 : 2.0);  // positive, so that truncation rounds down
      const int below = static_cast<int>(place);
      weights_[a] = lagrange_weights(place - below);
      const int first = below - 1 - points / 2;
      const int last_cell = grid.cells(a) - 1;
      const int shift = staggered ? 1 : 0;
      for (int p = 0; p < points; ++p) {
        int i = first + p;
        if (i < -shift || i > last_cell) {
          i = std::clamp(i < 0 ? -1 - shift - i : 2 * last_cell + 1 - shift - i, -shift, last_cell);
          if (staggered) weights_[a][p] = -weights_[a][p];
        }
        offsets_[a][p] = i * grid.stride(a);
      }
    }
  }

  template <int layers>
  double operator()(const Field<double, layers>& field) const {
    std::array<double, points> column = {};
    for (int i = 0; i < points; ++i) {
      for (int j = 0; j < points; ++j) {
        const int row = start_ + offsets_[0][i] + offsets_[1][j];
        const double weight = weights_[0][i] * weights_[1][j];
        for (int k = 0; k < points; ++k) column[k] += weight * field[row + offsets_[2][k]];
      }
    }
    double sum = 0.0;
    for (int k = 0; k < points; ++k) sum += weights_[2][k] * column[k];
    return sum;
  }

 private:
  static std::array<double, points> lagrange_weights(double t) {
    if constexpr (points == 2) {
      return {1.0 - t, t};
    } else {
      const double outer = t * (t - 1.0) * (1.0 / 6.0);
      const double inner = (t + 1.0) * (t - 2.0) * 0.5;
      return {outer * (2.0 - t), inner * (t - 1.0), -inner * t, outer * (t + 1.0)};
    }
  }

  int start_;
  std::array<std::array<int, points>, 3> offsets_;
  std::array<std::array<double, points>, 3> weights_;
};

/// The trilinear vector at lattice `coordinates`.
inline Vec3 interpolate(const Grid& grid, const FaceField<>& field, const Vec3& coordinates) {
  return {Stencil<2>(grid, coordinates, 0)(field), Stencil<2>(grid, coordinates, 1)(field),
          Stencil<2>(grid, coordinates, 2)(field)};
}

/// Calls visit(corner, its trilinear weight) for the eight whole points around some lattice coordinates.
template <class Visit>
void for_each_corner(const Vec3& place, Visit visit) {
  const Eigen::Vector3i base = place.array().floor().cast<int>();
  for (int c = 0; c < 8; ++c) {
    const Index3 corner = corner_of({base[0], base[1], base[2]}, c);
    visit(corner, (1.0 - (place - to_vector(corner)).array().abs()).prod());
  }
}

/// A trace goes back at most this many cells along an axis.
inline constexpr double longest_trace = Grid::halo - 2;

}  // namespace meniscus
