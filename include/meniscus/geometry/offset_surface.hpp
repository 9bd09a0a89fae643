#pragma once

#include <algorithm>
#include <cmath>

#include "meniscus/core/vec.hpp"

namespace meniscus {

// Every shape is a core (a point, a polyline, a box, a mesh) grown by some offset, which rounds its convex edges.

/// The rounding of the edges of boxes and cylinders, as a fraction of their feature radius.
inline constexpr double edge_rounding = 0.005;

/// The place on a core that is nearest to some point.
struct Foot {
  Vec3 point = Vec3::Zero();
  Vec3 direction = Vec3::UnitZ();  ///< unit, out of the core, along the line through the two points
  double distance = 0.0;           ///< negative inside the core

  Vec3 raised(double offset) const { return point + offset * direction; }
};

/// The curvature of a sphere, where its normal is n.
inline Mat3 sphere_curvature(const Vec3& n, double radius) { return (Mat3::Identity() - n * n.transpose()) / radius; }

/// The curvature of a cylinder about the unit vector `axis`, where its normal is n.
inline Mat3 cylinder_curvature(const Vec3& n, const Vec3& axis, double radius) {
  const Vec3 around = axis.cross(n);
  return around * around.transpose() / radius;
}

/// Returns a foot near `foot` that, raised by `offset`, lies on the offset surface of a core that need not be convex.
/// From outside that is `foot` itself. From inside, beside a concave crease, the raised foot is still buried under the
/// crease's other side, and has to be pushed out again. `find(point, reach)` gives the foot of a point within reach.
template <class AnyFoot, class Find>
AnyFoot exposed_foot(AnyFoot foot, double offset, const Find& find) {
  constexpr int max_pushes = 64;
  Vec3 point = foot.raised(offset);
  for (int push = 0; push < max_pushes && foot.distance < (1.0 - 1e-10) * offset; ++push) {
    const Vec3 last_push = foot.direction;
    foot = find(point, 1.001 * (point - foot.point).norm());
    const double depth = offset - foot.distance;
    if (foot.direction.dot(last_push) >= 0.0) {
      point = foot.raised(offset);
      continue;
    }
    // In an acute groove one push would undo the other, so slide along the last side to where the two meet.
    const Vec3 slide = tangential(foot.direction, last_push);
    const double sine = slide.norm();
    point +=
        sine > 1e-6 ? Vec3(std::min(depth / sine, offset) / sine * slide) : Vec3(offset * last_push.unitOrthogonal());
  }
  return foot;
}

}  // namespace meniscus
