#pragma once

#include <memory>
#include <vector>

#include "meniscus/geometry/shape.hpp"

namespace meniscus {

inline constexpr std::size_t max_union_parts = 1024;

/// The radius of the fillet in a union's creases, as a fraction of the least feature radius of its parts.
inline constexpr double crease_rounding = 0.1;

/// A shape placed in the frame of a union.
struct Part {
  std::shared_ptr<const Shape> shape;
  Vec3 position = Vec3::Zero();  ///< of its centroid
  Mat3 rotation = Mat3::Identity();

  Vec3 to_own_frame(const Vec3& point) const { return rotation.transpose() * (point - position); }
  Vec3 to_union_frame(const Vec3& point) const { return position + rotation * point; }

  // These work in the union's frame.
  double distance(const Vec3& point, double reach) const { return shape->distance(to_own_frame(point), reach); }
  Nearest nearest(const Vec3& point) const;
  Bounds bounds() const;
};

/// Everything inside one or more parts, which may overlap, abut or lie apart, moved so that its centroid is the origin.
/// Its surface is the one that a small ball can touch from outside, so creases have fillets and seams are closed.
std::shared_ptr<const Shape> make_union(const std::vector<Part>& parts);

/// The parts of a union, with nested unions opened. Any other shape has none.
std::vector<Part> parts_of(const Shape& shape);

}  // namespace meniscus
