#pragma once

#include "meniscus/input/case.hpp"

namespace meniscus {

/// A box around a shape of the initial liquid, within the tank.
Bounds bounds_of(const InitialLiquid& liquid, const Bounds& tank);

/// The union of a case's initial shapes less its bubbles, before the tank and the bodies cut it.
class InitialShapes {
 public:
  struct Sample {
    double level;
    int shape;  ///< its place in the case's list
  };

  explicit InitialShapes(const Case& setup) : setup_(setup) {}

  /// Negative inside, and no larger in size than the distance to the surface.
  double level(const Vec3& point) const;
  /// The move along the unit `direction` that takes a point to the surface, by one step of Newton's method.
  double offset(const Vec3& point, const Vec3& direction) const;
  /// That of the last shape in the list that holds the point, or else of the nearest.
  Vec3 velocity(const Vec3& point) const;

  /// The shape of liquid whose level is the lowest.
  Sample nearest(const Vec3& point) const;

 private:
  double level_in(const InitialLiquid& liquid, const Vec3& point) const;

  const Case& setup_;
};

}  // namespace meniscus
