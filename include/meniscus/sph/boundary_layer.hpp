#pragma once

#include <functional>
#include <vector>

#include "meniscus/geometry/shape.hpp"

namespace meniscus::sph {

/// What a solid adds to the density of a liquid particle, as a share of the rest density.
struct BoundaryDensity {
  double value = 0.0;            ///< sum_b psi_b W
  Vec3 gradient = Vec3::Zero();  ///< sum_b psi_b grad W
};

/// One layer of boundary particles under a solid's surface (Akinci et al. 2012). Lengths are in spacings.
class BoundaryLayer {
 public:
  /// At this depth, the layer stands in for the lattice of liquid that the solid replaces.
  static constexpr double depth = 0.6;

  struct Point {
    Vec3 position;
    double volume;  ///< psi
  };

  using TriangleVisitor = std::function<void(const Vec3&, const Vec3&, const Vec3&)>;
  /// Calls its argument on each triangle of a surface.
  using Triangles = std::function<void(const TriangleVisitor&)>;
  using NearestPlace = std::function<Nearest(const Vec3&)>;

  BoundaryLayer() = default;
  /// The triangles say roughly where the surface is, and `nearest` exactly.
  BoundaryLayer(const Triangles& triangles, const NearestPlace& nearest);
  /// In the shape's frame, with a `spacing` in m.
  BoundaryLayer(const Shape& shape, double spacing);

  const std::vector<Point>& points() const { return points_; }
  BoundaryDensity density_at(const Vec3& position) const;
  /// The same sum in closed form for a flat solid, at a distance from its surface.
  static BoundaryDensity flat_density(double distance, const Vec3& normal);

 private:
  void sort_into_columns();
  int column_along(int axis, double x) const;

  std::vector<Point> points_;  ///< by column, then by height
  std::array<int, 2> first_column_ = {0, 0};
  std::array<int, 2> columns_ = {0, 0};
  std::vector<int> starts_;
};

}  // namespace meniscus::sph
