#pragma once

#include <optional>
#include <vector>

#include "meniscus/geometry/box_tree.hpp"
#include "meniscus/geometry/union.hpp"

namespace meniscus {

/// The surface that a ball sweeps as it rolls over the outside of some parts. The place on it that is nearest to a
/// point is where the nearest *free* ball touches it: one whose centre is at least its radius from every part.
class UnionSurface {
 public:
  struct Closest {
    const Part* part = nullptr;
    double distance = 0.0;
  };

  explicit UnionSurface(std::vector<Part> parts);

  const std::vector<Part>& parts() const { return parts_; }
  const Bounds& bounds() const { return tree_.bounds(); }

  /// The part of least signed distance, other than `except`; none if that is `reach` or more.
  Closest closest_part(const Vec3& point, double reach, const Part* except = nullptr) const;
  Nearest nearest(const Vec3& point) const;
  double distance(const Vec3& point, double reach) const;

 private:
  struct Rest;

  std::optional<Rest> roll_towards(const Vec3& point, Vec3 centre) const;
  double way_out(const Vec3& point, const Vec3& direction, double longest) const;
  Rest nearest_free_ball(const Vec3& point, const Part& deepest) const;
  Nearest touched_by(const Rest& rest, const Vec3& point) const;

  std::vector<Part> parts_;
  BoxTree tree_;
  double radius_;  ///< of the ball
};

}  // namespace meniscus
