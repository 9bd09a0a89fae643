#include "polygon_soup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "mesh_error.hpp"

namespace meniscus {
namespace {

constexpr std::size_t max_polygon_corners = 4096;

/// A polygon from which ears are clipped (Meisters 1975). An ear is a convex corner whose triangle holds no other.
class EarClipper {
 public:
  EarClipper(const std::vector<Vec3>& points, std::span<const int> polygon)
      : points_(points), corners_(polygon.begin(), polygon.end()) {
    const Vec3& first = points[polygon[0]];
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      normal_ += (points[polygon[i - 1]] - first).cross(points[polygon[i]] - first);
    }
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      if (!is_convex(triangle_at(i))) dents_.push_back(corners_[i]);
    }
  }

  /// A polygon without area gives empty triangles, which are dropped later.
  void clip_into(std::vector<Index3>& triangles) {
    std::size_t at = 0;
    for (std::size_t tried = 0; corners_.size() > 3; at = (at + 1) % corners_.size()) {
      if (!normal_.isZero(0.0) && !is_ear(triangle_at(at))) {
        if (++tried > corners_.size()) fail();
        continue;
      }
      triangles.push_back(triangle_at(at));
      corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(at));
      tried = 0;
    }
    triangles.push_back(triangle_at(1));
  }

 private:
  Index3 triangle_at(std::size_t i) const {
    const std::size_t n = corners_.size();
    return {corners_[(i + n - 1) % n], corners_[i], corners_[(i + 1) % n]};
  }

  /// Positive where p lies to the left of the line from a to b.
  double turn(int a, int b, int p) const {
    return normal_.dot((points_[b] - points_[a]).cross(points_[p] - points_[a]));
  }
  bool is_convex(const Index3& t) const { return turn(t[0], t[1], t[2]) > 0.0; }

  bool is_ear(const Index3& t) const {
    const auto is_corner = [&](int p) {
      return std::ranges::any_of(t, [&](int c) { return points_[c] == points_[p]; });
    };
    const auto is_held = [&](int p) {
      return turn(t[2], t[0], p) >= 0.0 && turn(t[0], t[1], p) >= 0.0 && turn(t[1], t[2], p) >= 0.0 && !is_corner(p);
    };
    if (points_[t[1]] == points_[t[0]] || points_[t[1]] == points_[t[2]]) return true;  // a repeated corner
    return is_convex(t) && std::ranges::none_of(dents_, is_held);
  }

  [[noreturn]] void fail() const {
    throw MeshError(fmt::format("the face through {} crosses itself; export the mesh as triangles",
                                point_text(points_[corners_.front()])));
  }

  const std::vector<Vec3>& points_;
  std::vector<int> corners_;
  std::vector<int> dents_;  ///< if any corner lies in a convex corner's triangle, one that is not convex does
  Vec3 normal_ = Vec3::Zero();
};

}  // namespace

TriangleMesh triangulated(PolygonSoup soup) {
  TriangleMesh mesh{std::move(soup.points), {}};
  mesh.triangles.reserve(soup.polygon_ends.size());
  int start = 0;
  for (const int end : soup.polygon_ends) {
    const auto polygon = std::span<const int>(soup.corners).subspan(start, end - start);
    start = end;
    if (polygon.size() > max_polygon_corners) {
      throw MeshError(fmt::format("a face has {} corners, and the limit is {}; export the mesh as triangles",
                                  polygon.size(), max_polygon_corners));
    }
    if (polygon.size() == 3) mesh.triangles.push_back({polygon[0], polygon[1], polygon[2]});
    if (polygon.size() > 3) EarClipper(mesh.points, polygon).clip_into(mesh.triangles);
  }
  return mesh;
}

}  // namespace meniscus
