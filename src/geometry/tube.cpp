#include "meniscus/geometry/tube.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus {

void add_tube(TriangleMesh& mesh, const std::vector<Ring>& rings, int sides) {
  const int last = static_cast<int>(rings.size()) - 1;
  const int start = static_cast<int>(mesh.points.size());
  mesh.points.push_back(rings.front().centre);
  Vec3 u = rings.front().axis.unitOrthogonal();
  for (int i = 1; i < last; ++i) {
    u = tangential(u, rings[i].axis).normalized();  // carried along without a twist
    const Vec3 v = rings[i].axis.cross(u);
    for (int j = 0; j < sides; ++j) {
      const double angle = 2.0 * pi * j / sides;
      mesh.points.emplace_back(rings[i].centre + rings[i].radius * (std::cos(angle) * u + std::sin(angle) * v));
    }
  }
  mesh.points.push_back(rings.back().centre);

  const auto corner = [&](int i, int j) {
    return i == 0 ? start : start + 1 + (i - 1) * sides + (i == last ? 0 : j % sides);
  };
  for (int i = 0; i < last; ++i) {
    for (int j = 0; j < sides; ++j) {
      if (i > 0) mesh.triangles.push_back({corner(i, j), corner(i, j + 1), corner(i + 1, j + 1)});
      if (i + 1 < last) mesh.triangles.push_back({corner(i, j), corner(i + 1, j + 1), corner(i + 1, j)});
    }
  }
}

void add_rounded_end(std::vector<Ring>& rings, TubeEnd end, const Ring& core, double rounding, int steps) {
  const Vec3 outward = (end == TubeEnd::first ? -rounding : rounding) * core.axis;
  std::vector<Ring> from_axis;
  if (core.radius > 0.0) from_axis.push_back({core.centre + outward, core.axis, 0.0});
  for (int i = 0; i <= steps; ++i) {
    const double angle = 0.5 * pi * i / steps;
    from_axis.push_back({core.centre + std::cos(angle) * outward, core.axis, core.radius + rounding * std::sin(angle)});
  }
  if (end == TubeEnd::last) std::ranges::reverse(from_axis);
  rings.insert(rings.end(), from_axis.begin(), from_axis.end());
}

}  // namespace meniscus
