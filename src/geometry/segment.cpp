// Each segment adds the part of its capsule that no earlier capsule holds. That part is cut into thin rods along the
// segment, whose ends are found exactly; the sum over the rods is a quadrature over the cross-section.

#include "meniscus/geometry/segment.hpp"

#include <cmath>
#include <limits>
#include <set>
#include <span>

#include "meniscus/geometry/box_tree.hpp"

namespace meniscus {
namespace {

/// A range of t on a line p + t d.
using Interval = Eigen::AlignedBox1d;

Interval interval(double from, double to) { return {Interval::VectorType(from), Interval::VectorType(to)}; }

/// Where |p + t d| < radius.
Interval within_radius(const Vec3& p, const Vec3& d, double radius) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double d2 = d.squaredNorm();
  if (d2 < 1e-24) return p.norm() < radius ? interval(-infinity, infinity) : Interval();
  const double middle = -p.dot(d) / d2;
  const double squared_half = (square(radius) - (p + middle * d).squaredNorm()) / d2;
  if (squared_half <= 0.0) return {};
  return interval(middle - std::sqrt(squared_half), middle + std::sqrt(squared_half));
}

/// Where the line p + t d is in the capsule about `segment`.
Interval within_capsule(const Vec3& p, const Vec3& d, const Segment& segment, double radius) {
  const Vec3& axis = segment.direction;
  const Vec3 from_middle = p - segment.at(0.5 * segment.length);
  Interval inside = within_radius(tangential(from_middle, axis), tangential(d, axis), radius);
  inside.clamp(within_radius(from_middle.dot(axis) * axis, d.dot(axis) * axis, 0.5 * segment.length));
  if (inside.isEmpty()) inside.setEmpty();
  return inside.extend(within_radius(p - segment.start, d, radius)).extend(within_radius(p - segment.end(), d, radius));
}

/// Adds the parts of a rod that lie in none of the `earlier` capsules. The latest of them holds most of a short rod, so
/// taking them from the last leaves a stub that the others mostly miss.
void add_uncovered(Moments& moments, Segment rod, double cross_section, std::span<const Segment> earlier,
                   double radius) {
  for (; !earlier.empty() && rod.length > 0.0; earlier = earlier.first(earlier.size() - 1)) {
    const Segment& other = earlier.back();
    const Vec3 middle = rod.at(0.5 * rod.length);
    if ((middle - other.at(other.along(middle))).squaredNorm() > square(radius + 0.5 * rod.length)) continue;
    const Interval inside = within_capsule(rod.start, rod.direction, other, radius).clamp(interval(0.0, rod.length));
    if (inside.isEmpty()) continue;
    const Segment before = {rod.start, rod.direction, inside.min()[0]};
    add_uncovered(moments, before, cross_section, earlier.first(earlier.size() - 1), radius);
    rod = {rod.at(inside.max()[0]), rod.direction, rod.length - inside.max()[0]};
  }
  if (rod.length > 0.0) moments.add_rod(rod.start, rod.end(), cross_section);
}

/// A rod at a distance rho from the axis overhangs each end by h = sqrt(r^2 - rho^2), and rho d rho = h dh.
/// A lone capsule's moments are quartic in h, so the three-point Gauss rule in h is exact for them.
void add_capsule(Moments& moments, const Segment& segment, const std::vector<Segment>& earlier, double radius) {
  constexpr int panels = 6;
  constexpr int angles = 48;
  const double node = std::sqrt(0.15);
  const std::array<std::pair<double, double>, 3> gauss = {
      {{0.5 - node, 5.0 / 18}, {0.5, 8.0 / 18}, {0.5 + node, 5.0 / 18}}};
  const Vec3 u = segment.direction.unitOrthogonal();
  const Vec3 v = segment.direction.cross(u);
  for (int panel = 0; panel < panels; ++panel) {
    for (const auto& [place, weight] : gauss) {
      const double h = radius * (panel + place) / panels;
      const double rho = std::sqrt(square(radius) - square(h));
      const double cross_section = h * (weight * radius / panels) * (2.0 * pi / angles);
      for (int i = 0; i < angles; ++i) {
        const double angle = 2.0 * pi * (i + place) / angles;
        const Vec3 start = segment.at(-h) + rho * (std::cos(angle) * u + std::sin(angle) * v);
        add_uncovered(moments, {start, segment.direction, segment.length + 2.0 * h}, cross_section, earlier, radius);
      }
    }
  }
}

}  // namespace

Moments wire_moments(const std::vector<Segment>& segments, double radius) {
  const std::vector<Bounds> boxes = segment_bounds(segments);
  const BoxTree tree(boxes);
  Moments moments;
  for (int i = 0; i < std::ssize(segments); ++i) {
    std::set<int> nearby;
    tree.visit_overlapping(grown(boxes[i], 2.0 * radius), [&](int other) {
      if (other < i) nearby.insert(other);
    });
    std::vector<Segment> earlier;
    for (const int other : nearby) earlier.push_back(segments[other]);
    add_capsule(moments, segments[i], earlier, radius);
  }
  return moments;
}

}  // namespace meniscus
