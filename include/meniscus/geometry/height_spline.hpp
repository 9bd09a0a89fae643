#pragma once

#include <array>
#include <vector>

#include "meniscus/core/vec.hpp"

namespace meniscus {

using Vec2 = Eigen::Vector2d;

/// A bicubic Hermite surface z(x, y) through the centres of a map's pixels, with a continuous gradient. Its slopes are
/// limited, so that it follows a quadric exactly and does not overshoot at a cliff. Past the outer centres it is
/// straight.
class HeightSpline {
 public:
  struct Sample {
    double height;
    Vec2 gradient;
    Eigen::Matrix2d hessian;
  };

  /// A rectangle on which the surface is one polynomial, with its heights at the thirds of each side.
  struct Patch {
    Vec2 corner;
    Vec2 size;
    Eigen::Matrix4d heights;

    Vec2 place(int i, int j) const { return corner + size.cwiseProduct(Vec2(i, j)) / 3.0; }
    /// The heights of the Bezier points over the same places. The patch lies in their convex hull.
    Eigen::Matrix4d control_heights() const;
    Bounds bounds() const;
  };

  /// The rows of `heights` run from north to south.
  HeightSpline(const Vec2& corner, const Vec2& size, int columns, const std::vector<double>& heights);

  Sample at(const Vec2& place) const;

  const Vec2& pixel() const { return pixel_; }
  int patches() const { return (pixels_[0] + 1) * (pixels_[1] + 1); }
  /// The outer patches reach `margin` past the map's edge.
  Patch patch(int index, double margin) const;

 private:
  /// z, dz/di, dz/dj and d2z/didj, where i and j count pixels.
  using Node = std::array<double, 4>;

  const Node& node(int i, int j) const;
  void fit_slopes(int axis, int from, int to);
  /// Of the patch between the nodes (i, j) and (i + 1, j + 1).
  Eigen::Matrix4d coefficients(int i, int j) const;

  std::array<int, 2> pixels_;
  Vec2 pixel_;
  Vec2 first_centre_;
  std::vector<Node> nodes_;
};

}  // namespace meniscus
