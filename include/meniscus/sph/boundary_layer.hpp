#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "meniscus/particles/tensors.hpp"
#include "meniscus/sph/kernel.hpp"

namespace meniscus::sph {

/// What a solid adds to a liquid particle's sums. Its boundary particles b have volumes V and normals n.
struct BoundaryDensity {
  double value = 0.0;                    ///< psi = sum V W, a share of the rest density
  Double3 gradient;                      ///< sum V grad W
  Symmetric3<double> normal_moment;      ///< B_n = -sum V (grad W . n) (x_ib . n) n n^T
  Symmetric3<double> tangential_moment;  ///< B_t = sum V W (I - n n^T)
};

/// One layer of boundary particles under a solid's surface (Akinci et al. 2012). Lengths are in spacings.
/// A liquid particle sees only those that face it, so a thin plate is a whole wall from either side.
struct BoundaryLayer {
  /// At this depth, the layer stands in for the lattice of liquid that the solid replaces.
  static constexpr double depth = 0.5;
  /// The particles lie about this far apart: close enough for the liquid to slide over them smoothly.
  static constexpr double pitch = 2.0 / 3.0;

  /// A patch of the surface, and the boundary particle under it.
  struct Point {
    Double3 position;
    double volume;
    Double3 normal;  ///< out of the solid
    Double3 centre;  ///< of the patch
    double area;     ///< seen along the normal, so that the patches of a closed surface add up to nothing
  };

  /// A layer as a kernel sees it.
  struct View {
    const Point* points;
    int count;
    const int* starts;
    std::array<int, 2> first_column;
    std::array<int, 2> columns;

    PORTABLE int column_along(int axis, double x) const { return static_cast<int>(std::floor(x)) - first_column[axis]; }

    /// Calls visit(point, offset) for those that the kernel reaches.
    template <class Visit>
    PORTABLE void for_each_near(const Double3& position, const Visit& visit) const {
      constexpr double reach = spline::reach;
      const auto first = [&](int axis) { return greater(column_along(axis, position[axis] - reach), 0); };
      const auto last = [&](int axis) { return lesser(column_along(axis, position[axis] + reach) + 1, columns[axis]); };
      const std::array<int, 2> begin = {first(0), first(1)};
      const std::array<int, 2> end = {last(0), last(1)};
      for (int i = begin[0]; i < end[0]; ++i) {
        for (int column = i * columns[1] + begin[1]; column < i * columns[1] + end[1]; ++column) {
          for (int b = first_above(column, position.z - reach);
               b < starts[column + 1] && points[b].position.z < position.z + reach; ++b) {
            const Double3 offset = position - points[b].position;
            if (offset.dot(offset) < reach * reach) visit(points[b], offset);
          }
        }
      }
    }

    PORTABLE int first_above(int column, double height) const {
      int first = starts[column];
      for (int above = starts[column + 1]; first < above;) {
        const int middle = (first + above) / 2;
        if (points[middle].position.z < height) {
          first = middle + 1;
        } else {
          above = middle;
        }
      }
      return first;
    }

    PORTABLE BoundaryDensity density_at(const Double3& position) const {
      BoundaryDensity sum;
      for_each_near(position, [&](const Point& point, const Double3& offset) {
        const double rise = offset.dot(point.normal);
        const double volume = point.volume * lesser(0.5 + 2.0 * (rise - depth), 1.0);  // fades out behind its face
        if (volume <= 0.0) return;
        const double r = offset.norm();
        const double share = volume * spline::value(r);
        const double slope = volume * spline::slope(r);
        const auto across = Symmetric3<double>::parallel_dyad(point.normal, point.normal);
        sum.value += share;
        sum.gradient += slope * offset;
        sum.normal_moment -= across.scaled(slope * rise * rise);
        sum.tangential_moment -= across.scaled(share);
      });
      sum.tangential_moment += Symmetric3<double>::isotropic(sum.value);
      return sum;
    }
  };

  std::vector<Point> points;  ///< by column, then by height
  std::vector<int> starts = {};
  std::array<int, 2> first_column = {0, 0};
  std::array<int, 2> columns = {0, 0};

  View view() const { return {points.data(), static_cast<int>(points.size()), starts.data(), first_column, columns}; }
};

/// The integral of W over a plane at the distance z.
PORTABLE inline double plane_integral(double z) {
  const double outer = spline::short_of(2.0F, z);
  const double inner = spline::short_of(1.0F, z);
  return power<4>(outer) * (0.25 - 0.1 * outer) - power<4>(inner) * (0.5 - 0.4 * inner);
}

/// A layer's sums in closed form for a flat solid, at a distance from its surface.
PORTABLE inline BoundaryDensity flat_density(double distance, const Double3& normal) {
  const double z = greater(distance + BoundaryLayer::depth, 0.0);
  const double share = plane_integral(z);
  const double fall = 2.0 * std::numbers::pi * z * spline::value(z);
  const auto across = Symmetric3<double>::parallel_dyad(normal, normal);
  return {share, -fall * normal, across.scaled(z * fall), (Symmetric3<double>::isotropic(1.0) - across).scaled(share)};
}

}  // namespace meniscus::sph
