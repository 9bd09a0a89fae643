#include "meniscus/grid/clipping.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/core/short_list.hpp"

namespace meniscus {
namespace {

using Vec2 = Eigen::Vector2d;
/// A convex part of a triangle, by the hats (N_1, N_2) at its corners. Six planes leave nine, and round-off a few more.
using Polygon = ShortList<Vec2, 16>;

struct QuadraturePoint {
  double a;
  double b;
  double weight;
};

// The six-point rule, exact to degree 4 on a triangle (Dunavant 1985).
constexpr double inner = 0.44594849091596488632;
constexpr double outer = 0.091576213509770743460;
constexpr double inner_weight = 0.22338158967801146570;
constexpr double outer_weight = 1.0 / 3.0 - inner_weight;
constexpr std::array<QuadraturePoint, 6> rule = {{{inner, inner, inner_weight},
                                                  {inner, 1.0 - 2.0 * inner, inner_weight},
                                                  {1.0 - 2.0 * inner, inner, inner_weight},
                                                  {outer, outer, outer_weight},
                                                  {outer, 1.0 - 2.0 * outer, outer_weight},
                                                  {1.0 - 2.0 * outer, outer, outer_weight}}};

/// The twist weights, integrated along z up to the point t; `hats` are the integrals of the hats along z.
Twists column_twists(const Vec3& t, const std::array<double, 2>& hats) {
  const double height = hats[0] + hats[1];
  const double x_arch = t.x() * (1.0 - t.x());
  const double y_arch = t.y() * (1.0 - t.y());
  const double z_arch = square(t.z()) * (0.5 - t.z() * (1.0 / 3.0));
  const double about_x = z_arch - y_arch * height;
  const double about_y = x_arch * height - z_arch;
  Twists twists;
  twists << (1.0 - t.x()) * about_x, t.x() * about_x, (1.0 - t.y()) * about_y, t.y() * about_y,
      hats[0] * (y_arch - x_arch), hats[1] * (y_arch - x_arch);
  return twists;
}

class Clipper {
 public:
  Clipper(const std::array<Vec3, 3>& corners, const Index3& cells, std::vector<Fragment>& fragments)
      : origin_(corners[0]), cells_(cells), fragments_(fragments) {
    sides_ << corners[1] - corners[0], corners[2] - corners[0];
    shadow_ = 0.5 * sides_.col(0).cross(sides_.col(1)).z();
  }

  /// Cuts a polygon into slabs along `axis`, and those along the later axes.
  void slice(Polygon rest, int axis, Index3 dual_cell) {
    if (rest.size() < 3) return;
    if (axis == 3) return integrate(rest, dual_cell);
    double low = coordinate(rest[0], axis);
    double high = low;
    for (const Vec2& corner : rest) {
      low = std::min(low, coordinate(corner, axis));
      high = std::max(high, coordinate(corner, axis));
    }
    const auto slab = [&](double s) { return static_cast<int>(std::clamp(std::floor(s), -1.0, cells_[axis] - 1.0)); };
    const int last = slab(high);
    for (dual_cell[axis] = slab(low); dual_cell[axis] < last; ++dual_cell[axis]) {
      slice(take_below(rest, axis, dual_cell[axis] + 1.0), axis + 1, dual_cell);
    }
    slice(rest, axis + 1, dual_cell);
  }

 private:
  double coordinate(const Vec2& hats, int axis) const { return origin_[axis] + sides_.row(axis).dot(hats); }

  /// Returns the part of `polygon` below a plane, and leaves it the part above.
  Polygon take_below(Polygon& polygon, int axis, double plane) const {
    std::array<Polygon, 2> parts;
    const auto add = [&](bool above, const Vec2& corner) {
      if (!parts[above].full()) parts[above].push_back(corner);
    };
    for (int i = 0; i < polygon.size(); ++i) {
      const Vec2& from = polygon[i];
      const Vec2& to = polygon[i + 1 < polygon.size() ? i + 1 : 0];
      const double start = coordinate(from, axis) - plane;
      const double end = coordinate(to, axis) - plane;
      add(start >= 0.0, from);
      if ((start >= 0.0) == (end >= 0.0)) continue;
      const Vec2 crossing = from + start / (start - end) * (to - from);
      add(false, crossing);
      add(true, crossing);
    }
    polygon = parts[1];
    return parts[0];
  }

  void integrate(const Polygon& polygon, const Index3& dual_cell) {
    Fragment fragment{dual_cell, Eigen::Matrix<double, 8, 3>::Zero(), Eigen::Matrix<double, 8, 1>::Zero(),
                      Twists::Zero(), Twists::Zero()};
    const Vec3 local_origin = origin_ - Vec3(dual_cell[0], dual_cell[1], dual_cell[2]);
    for (int i = 2; i < polygon.size(); ++i) {
      const Vec2 u = polygon[i - 1] - polygon[0];
      const Vec2 v = polygon[i] - polygon[0];
      const double share = u.x() * v.y() - u.y() * v.x();
      for (const QuadraturePoint& q : rule) {
        const Vec2 n = polygon[0] + q.a * u + q.b * v;
        const Vec3 t = local_origin + sides_ * n;
        const Eigen::Vector4d plan =
            share * q.weight *
            Eigen::Vector4d((1.0 - t.x()) * (1.0 - t.y()), t.x() * (1.0 - t.y()), (1.0 - t.x()) * t.y(), t.x() * t.y());
        Eigen::Matrix<double, 8, 1> phi;
        phi << (1.0 - t.z()) * plan, t.z() * plan;
        fragment.hats.col(0) += (1.0 - n.x() - n.y()) * phi;
        fragment.hats.col(1) += n.x() * phi;
        fragment.hats.col(2) += n.y() * phi;
        const std::array<double, 2> height = hat_integrals(t.z(), dual_cell[2]);
        fragment.prism.head<4>() += height[0] * plan;
        fragment.prism.tail<4>() += height[1] * plan;
        fragment.prism_twists += share * q.weight * column_twists(t, height);
        fragment.cover_twists += share * q.weight * column_twists({t.x(), t.y(), 1.0}, {0.5, 0.5});
      }
    }
    fragment.prism *= shadow_;
    fragment.prism_twists *= shadow_;
    fragment.cover_twists *= shadow_;
    fragments_.push_back(fragment);
  }

  Vec3 origin_;
  Eigen::Matrix<double, 3, 2> sides_;
  double shadow_;  ///< the triangle's signed area seen from above
  Index3 cells_;
  std::vector<Fragment>& fragments_;
};

}  // namespace

void clip_triangle(const std::array<Vec3, 3>& corners, const Index3& cells, std::vector<Fragment>& fragments) {
  fragments.clear();
  Polygon whole;
  for (const Vec2& corner : {Vec2(0.0, 0.0), Vec2(1.0, 0.0), Vec2(0.0, 1.0)}) whole.push_back(corner);
  Clipper(corners, cells, fragments).slice(whole, 0, {0, 0, 0});
}

}  // namespace meniscus
