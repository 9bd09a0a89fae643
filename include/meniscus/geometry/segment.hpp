#pragma once

#include <algorithm>
#include <vector>

#include "meniscus/geometry/moments.hpp"

namespace meniscus {

/// A straight piece of a wire's centre line. Its length may be 0.
struct Segment {
  Vec3 start;
  Vec3 direction;  ///< unit
  double length;

  Vec3 at(double along) const { return start + along * direction; }
  Vec3 end() const { return at(length); }
  /// How far from the start the place nearest to `point` is.
  double along(const Vec3& point) const { return std::clamp((point - start).dot(direction), 0.0, length); }
};

inline std::vector<Bounds> segment_bounds(const std::vector<Segment>& segments) {
  std::vector<Bounds> boxes;
  boxes.reserve(segments.size());
  for (const Segment& segment : segments) boxes.push_back(Bounds(segment.start).extend(segment.end()));
  return boxes;
}

/// The moments of everything within `radius` of the segments, with overlaps counted once.
/// They are exact for a straight wire; bends and crossings are integrated to about 1e-4 of the volume.
Moments wire_moments(const std::vector<Segment>& segments, double radius);

}  // namespace meniscus
