// Each segment adds the part of its capsule that no earlier capsule holds. That part is cut into thin rods along the
// segment, whose ends are found exactly; the sum over the rods is a quadrature over the cross-section.

#include "meniscus/geometry/segment.hpp"

#include <array>
#include <cmath>
#include <deque>
#include <limits>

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

/// Successive segments, all of which lie within `spread` of their chord. A run of two or more has two halves.
struct Run {
  int first;
  int last;
  Segment chord;
  double spread = 0.0;
  const Run* earlier = nullptr;
  const Run* later = nullptr;

  bool reaches(const Vec3& point, double distance) const {
    return (point - chord.at(chord.along(point))).squaredNorm() <= square(distance + spread);
  }
};

/// A wire as a tree of runs. A chord bounds a smooth run far more tightly than a box does, so a rod meets few of them
/// however dense the points are.
class Runs {
 public:
  explicit Runs(const std::vector<Segment>& segments) : segments_(segments) {
    whole_ = &add(0, static_cast<int>(segments.size()));
  }

  /// The runs, from first to last, that hold the segments before segment i within `distance` of it.
  std::vector<const Run*> before(int i, double distance) const {
    std::vector<const Run*> found;
    collect(*whole_, i, distance, found);
    return found;
  }

 private:
  const Run& add(int first, int last) {
    if (last - first == 1) return runs_.emplace_back(Run{first, last, segments_[first]});
    const Vec3 span = segments_[last - 1].end() - segments_[first].start;
    Run run{first, last, {segments_[first].start, span.normalized(), span.norm()}};
    for (int k = first + 1; k < last; ++k) {
      const Vec3& point = segments_[k].start;
      run.spread = std::max(run.spread, (point - run.chord.at(run.chord.along(point))).norm());
    }
    run.earlier = &add(first, (first + last) / 2);
    run.later = &add((first + last) / 2, last);
    return runs_.emplace_back(run);
  }

  /// No run that is found is longer than the way from its end to segment i.
  void collect(const Run& run, int i, double distance, std::vector<const Run*>& found) const {
    const Segment& segment = segments_[i];
    if (run.first >= i || !run.reaches(segment.at(0.5 * segment.length), distance + 0.5 * segment.length)) return;
    if (run.last - run.first <= i - run.last + 1) return found.push_back(&run);
    collect(*run.earlier, i, distance, found);
    collect(*run.later, i, distance, found);
  }

  const std::vector<Segment>& segments_;
  std::deque<Run> runs_;
  const Run* whole_ = nullptr;
};

/// Takes from the pieces of a rod what the capsules of a run hold. The latest of them holds most of a
/// short rod, so taking them from the last leaves a stub that the others mostly miss.
void uncover(std::vector<Segment>& pieces, const Run& run, double radius) {
  const auto is_near = [&](const Segment& rod) {
    return rod.length > 0.0 && run.reaches(rod.at(0.5 * rod.length), radius + 0.5 * rod.length);
  };
  if (run.later != nullptr) {
    if (std::ranges::none_of(pieces, is_near)) return;
    uncover(pieces, *run.later, radius);
    return uncover(pieces, *run.earlier, radius);
  }
  for (std::size_t k = pieces.size(); k-- > 0;) {
    const Segment rod = pieces[k];
    if (!is_near(rod)) continue;
    const Interval inside =
        within_capsule(rod.start, rod.direction, run.chord, radius).clamp(interval(0.0, rod.length));
    if (inside.isEmpty()) continue;
    pieces[k] = {rod.at(inside.max()[0]), rod.direction, rod.length - inside.max()[0]};
    if (inside.min()[0] > 0.0) pieces.push_back({rod.start, rod.direction, inside.min()[0]});
  }
}

/// A rod at a distance rho from the axis overhangs each end by h = sqrt(r^2 - rho^2), and rho d rho = h dh.
/// A lone capsule's moments are quartic in h, so the three-point Gauss rule in h is exact for them.
void add_capsule(Moments& moments, const Segment& segment, const std::vector<const Run*>& earlier, double radius) {
  constexpr int panels = 6;
  constexpr int angles = 48;
  const double node = std::sqrt(0.15);
  const std::array<std::pair<double, double>, 3> gauss = {
      {{0.5 - node, 5.0 / 18}, {0.5, 8.0 / 18}, {0.5 + node, 5.0 / 18}}};
  const Vec3 u = segment.direction.unitOrthogonal();
  const Vec3 v = segment.direction.cross(u);
  std::vector<Segment> pieces;
  for (int panel = 0; panel < panels; ++panel) {
    for (const auto& [place, weight] : gauss) {
      const double h = radius * (panel + place) / panels;
      const double rho = std::sqrt(square(radius) - square(h));
      const double cross_section = h * (weight * radius / panels) * (2.0 * pi / angles);
      for (int i = 0; i < angles; ++i) {
        const double angle = 2.0 * pi * (i + place) / angles;
        const Vec3 start = segment.at(-h) + rho * (std::cos(angle) * u + std::sin(angle) * v);
        pieces.assign(1, {start, segment.direction, segment.length + 2.0 * h});
        for (auto run = earlier.rbegin(); run != earlier.rend(); ++run) uncover(pieces, **run, radius);
        for (const Segment& piece : pieces) moments.add_rod(piece.start, piece.end(), cross_section);
      }
    }
  }
}

}  // namespace

Moments wire_moments(const std::vector<Segment>& segments, double radius) {
  const Runs runs(segments);
  Moments moments;
  for (int i = 0; i < std::ssize(segments); ++i)
    add_capsule(moments, segments[i], runs.before(i, 2.0 * radius), radius);
  return moments;
}

}  // namespace meniscus
