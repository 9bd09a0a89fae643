#pragma once

#include <vector>

#include "meniscus/geometry/box_tree.hpp"
#include "meniscus/geometry/height_spline.hpp"
#include "meniscus/geometry/shape.hpp"

namespace meniscus {

/// Every rank holds a terrain whole.
inline constexpr double max_terrain_pixels = 2048.0 * 2048.0;

/// The solid below a heightmap, in the tank's frame. Its surface is smooth, and goes on past the walls.
class Terrain {
 public:
  /// Stretches `heights` over the x-y rectangle of `tank`. They are absolute z at the centres of the pixels, in rows of
  /// `columns` values from west to east, and the first row is the northern one.
  Terrain(const Bounds& tank, int columns, const std::vector<double>& heights)
      : Terrain(tank, tank, columns, heights) {}
  /// The same for a map that covers the x-y rectangle of `map`.
  Terrain(const Bounds& tank, const Bounds& map, int columns, const std::vector<double>& heights);

  double height(double x, double y) const { return spline_.at({x, y}).height; }
  /// The distance is positive above the ground, and the normal points up.
  Nearest nearest(const Vec3& point) const;
  /// min(nearest(point).distance, reach), which is quicker to find far above the ground.
  double distance(const Vec3& point, double reach) const;

  /// Close bounds on the height within the walls.
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }

  /// An open mesh of the ground within the walls, for pictures.
  TriangleMesh triangulation() const;

 private:
  struct Foothold;

  Foothold foothold(const Vec2& place, const Vec3& point) const;
  Foothold descend(Foothold start, const Vec3& point) const;
  /// The nearest place if it lies within `reach`, and else one that does not.
  Foothold search(const Foothold& below, const Vec3& point, double reach) const;

  Bounds tank_;
  HeightSpline spline_;
  double margin_;  ///< the search covers the ground this far past the walls
  BoxTree patches_;
  double lowest_;
  double highest_;
};

}  // namespace meniscus
