#include "meniscus/geometry/height_spline.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus {
namespace {

/// The one nearer to 0 if they agree in sign, and else 0.
double minmod(double a, double b) { return std::clamp(0.0, std::min(a, b), std::max(a, b)); }

/// The slope of the parabola through three neighbours, cut to 3 times the gentler difference so that the cubics stay
/// monotone (Hyman 1983). A bend that the neighbours share is no cliff, and widens that limit.
double limited_slope(const std::vector<double>& z, int i) {
  const int last = static_cast<int>(z.size()) - 1;
  if (last < 2) return z[last] - z[0];
  const auto bend = [&](int k) {
    k = std::clamp(k, 1, last - 1);
    return z[k - 1] - 2.0 * z[k] + z[k + 1];
  };
  const int middle = std::clamp(i, 1, last - 1);
  const double before = z[middle] - z[middle - 1];
  const double after = z[middle + 1] - z[middle];
  const double shared_bend = minmod(bend(middle), minmod(bend(middle - 1), bend(middle + 1)));
  if (i != middle) {
    const double slope = (i == 0 ? before : after) + 0.5 * (i - middle) * shared_bend;
    const double limit = 3.0 * std::abs(minmod(before, after)) + 1.5 * std::abs(shared_bend);
    return std::clamp(slope, -limit, limit);
  }
  const double limit = 3.0 * std::abs(minmod(before, after)) + std::abs(shared_bend);
  return std::clamp(0.5 * (before + after), -limit, limit);
}

/// The weights of z(0), z'(0), z(1) and z'(1) in z, z' and z'', one in each column.
using Basis = Eigen::Matrix<double, 4, 3>;

/// At the fraction t of the way from node `span` to the next. Span -1 and the last span continue in a straight line.
Basis hermite_basis(int span, int nodes, double t) {
  Basis basis = Basis::Zero();
  if (span < 0) {
    basis.bottomLeftCorner<2, 2>() << 1.0, 0.0, t - 1.0, 1.0;
  } else if (span == nodes - 1) {
    basis.topLeftCorner<2, 2>() << 1.0, 0.0, t, 1.0;
  } else {
    const double s = 1.0 - t;
    basis.col(0) << s * s * (1.0 + 2.0 * t), t * s * s, t * t * (1.0 + 2.0 * s), -t * t * s;
    basis.col(1) << -6.0 * t * s, s * (1.0 - 3.0 * t), 6.0 * t * s, t * (1.0 - 3.0 * s);
    basis.col(2) << 6.0 * (t - s), 6.0 * t - 4.0, 6.0 * (s - t), 6.0 * t - 2.0;
  }
  return basis;
}

int span_of(double index, int nodes) { return index >= 0.0 ? static_cast<int>(std::min(index, nodes - 1.0)) : -1; }

}  // namespace

Eigen::Matrix4d HeightSpline::Patch::control_heights() const {
  static const Eigen::Matrix4d to_bezier =
      Eigen::Matrix4d({{6, 0, 0, 0}, {-5, 18, -9, 2}, {2, -9, 18, -5}, {0, 0, 0, 6}}) / 6.0;
  const double base = heights(0, 0);  // so that level ground stays level to the bit
  const Eigen::Matrix4d relief = heights.array() - base;
  return (to_bezier * relief * to_bezier.transpose()).array() + base;
}

Bounds HeightSpline::Patch::bounds() const {
  const Eigen::Matrix4d control = control_heights();
  const Vec2 far = corner + size;
  return {Vec3(corner.x(), corner.y(), control.minCoeff()), Vec3(far.x(), far.y(), control.maxCoeff())};
}

HeightSpline::HeightSpline(const Vec2& corner, const Vec2& size, int columns, const std::vector<double>& heights)
    : pixels_{columns, static_cast<int>(heights.size()) / columns},
      pixel_(size.x() / pixels_[0], size.y() / pixels_[1]),
      first_centre_(corner + 0.5 * pixel_) {
  nodes_.reserve(heights.size());
  for (int row = pixels_[1] - 1; row >= 0; --row) {
    for (int i = 0; i < columns; ++i) nodes_.push_back({heights[row * columns + i], 0.0, 0.0, 0.0});
  }
  fit_slopes(0, 0, 1);
  fit_slopes(1, 0, 2);
  fit_slopes(0, 2, 3);
  fit_slopes(1, 1, 3);
  for (Node& both_ways : nodes_) both_ways[3] *= 0.5;
}

/// Adds the slope along `axis` of the nodes' entry `from` to their entry `to`.
void HeightSpline::fit_slopes(int axis, int from, int to) {
  const std::array<int, 2> strides = {1, pixels_[0]};
  std::vector<double> values(pixels_.at(axis));
  for (int line = 0; line < pixels_.at(1 - axis); ++line) {
    const auto on_line = [&](int k) -> Node& { return nodes_[line * strides.at(1 - axis) + k * strides.at(axis)]; };
    for (int k = 0; k < std::ssize(values); ++k) values[k] = on_line(k).at(from);
    for (int k = 0; k < std::ssize(values); ++k) on_line(k).at(to) += limited_slope(values, k);
  }
}

const HeightSpline::Node& HeightSpline::node(int i, int j) const {
  return nodes_[std::clamp(j, 0, pixels_[1] - 1) * pixels_[0] + std::clamp(i, 0, pixels_[0] - 1)];
}

Eigen::Matrix4d HeightSpline::coefficients(int i, int j) const {
  Eigen::Matrix4d all;
  for (const int b : {0, 1}) {
    for (const int a : {0, 1}) all.block<2, 2>(2 * a, 2 * b) = Eigen::Matrix2d(node(i + a, j + b).data());
  }
  return all;
}

HeightSpline::Sample HeightSpline::at(const Vec2& place) const {
  const Vec2 index = (place - first_centre_).cwiseQuotient(pixel_);
  const int i = span_of(index.x(), pixels_[0]);
  const int j = span_of(index.y(), pixels_[1]);
  Eigen::Matrix4d relief = coefficients(i, j);
  const double base = relief(0, 0);
  for (const int corner : {0, 2, 8, 10}) relief(corner) -= base;
  const Mat3 derivatives =
      hermite_basis(i, pixels_[0], index.x() - i).transpose() * relief * hermite_basis(j, pixels_[1], index.y() - j);
  const Eigen::Matrix2d hessian({{derivatives(2, 0), derivatives(1, 1)}, {derivatives(1, 1), derivatives(0, 2)}});
  return {base + derivatives(0, 0), Vec2(derivatives(1, 0), derivatives(0, 1)).cwiseQuotient(pixel_),
          hessian.cwiseQuotient(pixel_ * pixel_.transpose())};
}

HeightSpline::Patch HeightSpline::patch(int index, double margin) const {
  const std::array<int, 2> spans = {index % (pixels_[0] + 1) - 1, index / (pixels_[0] + 1) - 1};
  Patch patch;
  std::array<Eigen::Matrix4d, 2> weights;
  for (const int axis : {0, 1}) {
    const int span = spans[axis];
    const double beyond = 0.5 + margin / pixel_[axis];
    const double from = span < 0 ? 1.0 - beyond : 0.0;
    const double to = span == pixels_[axis] - 1 ? beyond : 1.0;
    patch.corner[axis] = first_centre_[axis] + (span + from) * pixel_[axis];
    patch.size[axis] = (to - from) * pixel_[axis];
    for (int k = 0; k < 4; ++k) {
      weights[axis].col(k) = hermite_basis(span, pixels_[axis], from + k * (to - from) / 3.0).col(0);
    }
  }
  patch.heights = weights[0].transpose() * coefficients(spans[0], spans[1]) * weights[1];
  return patch;
}

}  // namespace meniscus
