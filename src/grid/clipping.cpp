#include "meniscus/grid/clipping.hpp"

#include <algorithm>

#include "meniscus/core/quad.hpp"

namespace meniscus {
namespace {

using Vec2 = Eigen::Vector2d;

/// A convex part of a triangle, by the basis functions (N_1, N_2) at its corners. Six planes leave nine, and round-off
/// a few more.
struct Polygon {
  static constexpr int most = 16;

  std::array<Vec2, most + 2> corners;
  int size = 0;
};

/// A triangle: a point is `origin` + `sides` (N_1, N_2).
struct Frame {
  Vec3 origin;
  Eigen::Matrix<double, 3, 2> sides;
  double shadow;  ///< its signed area seen from above
};

/// Integrals of a weight times the four bilinear basis functions in x and y, as shares of the triangle's area: alone,
/// and times N_1 and N_2. They give the integral times any linear function.
struct Moments {
  Quad plain = {};
  Quad first = {};
  Quad second = {};

  void add(const Quad& weights, const Quad& n1, const Quad& n2) {
    plain += weights;
    first += weights * n1;
    second += weights * n2;
  }
  [[gnu::always_inline]] Quad times_coordinate(const Frame& frame, int axis) const {
    return frame.origin[axis] * plain + frame.sides(axis, 0) * first + frame.sides(axis, 1) * second;
  }
};

/// What is linear over a triangle, at one point.
struct Sample {
  Quad x_basis;
  Quad y_basis;
  Quad z;
  Quad n1;
  Quad n2;

  [[gnu::always_inline]] static Sample at(const Vec2& basis, const Frame& frame) {
    const Vec3 t = frame.origin + frame.sides * basis;
    return {Quad::of(1, 0, 1, 0) + t.x() * Quad::of(-1, 1, -1, 1),
            Quad::of(1, 1, 0, 0) + t.y() * Quad::of(-1, -1, 1, 1), Quad::all(t.z()), Quad::all(basis.x()),
            Quad::all(basis.y())};
  }
  [[gnu::always_inline]] Sample operator+(const Sample& b) const {
    return {x_basis + b.x_basis, y_basis + b.y_basis, z + b.z, n1 + b.n1, n2 + b.n2};
  }
  [[gnu::always_inline]] Sample operator*(double a) const { return {a * x_basis, a * y_basis, a * z, a * n1, a * n2}; }
};

/// Three points of a rule: each is `near` times the sum of the corners, and the rest of one corner.
struct Orbit {
  double near;
  double weight;
};
// The six-point rule, exact to degree 4 on a triangle (Dunavant 1985).
constexpr std::array<Orbit, 2> rule = {
    {{0.44594849091596488632, 0.22338158967801146570}, {0.091576213509770743460, 1.0 / 3.0 - 0.22338158967801146570}}};

/// Integrals of the bilinear basis functions times x, and times y, over columns of liquid.
struct Levers {
  Quad x;
  Quad y;

  double twist_about_z() const { return y[0] + y[1] - x[0] - x[2]; }
};

/// `z_arch` has the basis functions times z (1 - z) over the columns, and `upper` has the `whole` times the upper basis
/// function along z.
Twists twists_of(const Quad& z_arch, const Levers& whole, const Levers& upper) {
  Twists twists;
  for (int s = 0; s < 2; ++s) {
    twists(0, s) = z_arch[s] + z_arch[s + 2] - whole.y[s];
    twists(1, s) = whole.x[2 * s] - z_arch[2 * s] - z_arch[2 * s + 1];
  }
  twists(2, 0) = whole.twist_about_z() - upper.twist_about_z();
  twists(2, 1) = upper.twist_about_z();
  return twists;
}

/// `frame` is taken from the lowest corner of the fragment's dual cell, in units of its sides.
void integrate(const Polygon& polygon, const Frame& frame, Fragment& fragment) {
  std::array<Moments, 3> powers;  // of z
  const Vec2& apex = polygon.corners[0];
  std::array<Sample, 3> corners = {Sample::at(apex, frame), {}, Sample::at(polygon.corners[1], frame)};
  for (int i = 2; i < polygon.size; ++i) {
    corners[1] = corners[2];
    corners[2] = Sample::at(polygon.corners[i], frame);
    const Vec2 u = polygon.corners[i - 1] - apex;
    const Vec2 v = polygon.corners[i] - apex;
    const double share = u.x() * v.y() - u.y() * v.x();
    const Sample sum = corners[0] + corners[1] + corners[2];
    for (const Orbit& orbit : rule) {
      const Sample base = sum * orbit.near;
      for (const Sample& corner : corners) {
        const Sample point = base + corner * (1.0 - 3.0 * orbit.near);
        Quad weights = share * orbit.weight * point.x_basis * point.y_basis;
        for (Moments& power : powers) {
          power.add(weights, point.n1, point.n2);
          weights = weights * point.z;
        }
      }
    }
  }

  const auto set_basis = [&](int j, const Quad& both, const Quad& upper) {
    (both - upper).store(&fragment.basis(0, j));
    upper.store(&fragment.basis(4, j));
  };
  const auto& [one, z, zz] = powers;
  set_basis(0, one.plain - one.first - one.second, z.plain - z.first - z.second);
  set_basis(1, one.first, z.first);
  set_basis(2, one.second, z.second);

  // A column from the bottom b up to z holds z - b, and (z^2 - b^2) / 2 of that under the upper basis function.
  const double b = fragment.dual_cell[2] < 0 ? 0.5 : 0.0;
  const Quad upper = 0.5 * (zz.plain - b * b * one.plain);
  (frame.shadow * (z.plain - b * one.plain - upper)).store(&fragment.prism[0]);
  (frame.shadow * upper).store(&fragment.prism[4]);
  const Levers flat{one.times_coordinate(frame, 0), one.times_coordinate(frame, 1)};
  fragment.prism_twists =
      frame.shadow * twists_of(0.5 * zz.plain - 1.0 / 3.0 * zz.times_coordinate(frame, 2),
                               {z.times_coordinate(frame, 0) - b * flat.x, z.times_coordinate(frame, 1) - b * flat.y},
                               {0.5 * (zz.times_coordinate(frame, 0) - b * b * flat.x),
                                0.5 * (zz.times_coordinate(frame, 1) - b * b * flat.y)});
  fragment.cover_twists = frame.shadow * twists_of(1.0 / 6.0 * one.plain, flat, {0.5 * flat.x, 0.5 * flat.y});
}

class Clipper {
 public:
  Clipper(const std::array<Vec3, 3>& corners, const Metric& metric, std::vector<Fragment>& fragments)
      : metric_(metric), fragments_(fragments) {
    frame_.origin = corners[0];
    frame_.sides << corners[1] - corners[0], corners[2] - corners[0];
    frame_.shadow = 0.5 * frame_.sides.col(0).cross(frame_.sides.col(1)).z();
  }

  /// Cuts a polygon into slabs along `axis`, and those along the later axes.
  template <int axis>
  void slice(const Polygon& polygon) {
    if (polygon.size < 3) return;
    if constexpr (axis == 3) {
      Fragment& fragment = fragments_.emplace_back(dual_cell_);
      const Vec3 scale = metric_.per_gaps(dual_cell_);
      const Frame local{scale.cwiseProduct(frame_.origin - metric_.centre(dual_cell_)),
                        scale.asDiagonal() * frame_.sides, scale.x() * scale.y() * frame_.shadow};
      fragment.shadow = local.shadow;
      vectorised([&] { return integrate(polygon, local, fragment); });
    } else {
      double low = coordinate(polygon.corners[0], axis);
      double high = low;
      for (int i = 1; i < polygon.size; ++i) {
        low = std::min(low, coordinate(polygon.corners[i], axis));
        high = std::max(high, coordinate(polygon.corners[i], axis));
      }
      const int last = metric_[axis].dual_cell(high);
      const Polygon* rest = &polygon;
      Polygon below;
      std::array<Polygon, 2> above;
      for (int s = metric_[axis].dual_cell(low); s < last; ++s) {
        split(*rest, axis, metric_[axis].centre(s + 1), below, above[s & 1]);
        rest = &above[s & 1];
        dual_cell_[axis] = s;
        slice<axis + 1>(below);
      }
      dual_cell_[axis] = last;
      slice<axis + 1>(*rest);
    }
  }

 private:
  double coordinate(const Vec2& basis, int axis) const {
    return frame_.origin[axis] + (frame_.sides(axis, 0) * basis.x() + frame_.sides(axis, 1) * basis.y());
  }

  void split(const Polygon& polygon, int axis, double plane, Polygon& below, Polygon& above) const {
    int low = 0;
    int high = 0;
    double start = coordinate(polygon.corners[0], axis) - plane;
    for (int i = 0; i < polygon.size && std::max(low, high) < Polygon::most; ++i) {
      const Vec2& from = polygon.corners[i];
      const Vec2& to = polygon.corners[i + 1 < polygon.size ? i + 1 : 0];
      const double end = coordinate(to, axis) - plane;
      // Each point is written to both parts, and counted only where it belongs, so that nothing branches.
      const int starts_above = start >= 0.0 ? 1 : 0;
      const int crosses = starts_above ^ (end >= 0.0 ? 1 : 0);
      below.corners[low] = above.corners[high] = from;
      low += 1 - starts_above;
      high += starts_above;
      below.corners[low] = above.corners[high] = from + start / (start - end) * (to - from);
      low += crosses;
      high += crosses;
      start = end;
    }
    below.size = low;
    above.size = high;
  }

  Frame frame_;
  const Metric& metric_;
  Index3 dual_cell_ = {0, 0, 0};
  std::vector<Fragment>& fragments_;
};

}  // namespace

void clip_triangle(const std::array<Vec3, 3>& corners, const Metric& metric, std::vector<Fragment>& fragments) {
  fragments.clear();
  Polygon whole;
  for (const Vec2& corner : {Vec2(0.0, 0.0), Vec2(1.0, 0.0), Vec2(0.0, 1.0)}) whole.corners[whole.size++] = corner;
  Clipper(corners, metric, fragments).slice<0>(whole);
}

}  // namespace meniscus
