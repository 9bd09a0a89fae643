#pragma once

#include "meniscus/input/case.hpp"

namespace meniscus {

/// The union of a case's initial shapes, before the tank and the bodies cut it.
class InitialShapes {
 public:
  struct Sample {
    double level;
    Vec3 velocity;
    int shape;  ///< its place in the case's list
  };

  explicit InitialShapes(const Case& setup) : setup_(setup) {}

  /// Negative inside, and no larger in size than the distance to the surface.
  double level(const Vec3& point) const { return nearest(point).level; }
  /// The move along the unit `direction` that takes a point to the surface, by one step of Newton's method.
  double offset(const Vec3& point, const Vec3& direction) const;
  /// That of the nearest shape.
  Vec3 velocity(const Vec3& point) const { return nearest(point).velocity; }

  /// The shape whose level is the lowest.
  Sample nearest(const Vec3& point) const;

 private:
  const Case& setup_;
};

}  // namespace meniscus
