#include "meniscus/geometry/contact_balls.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "meniscus/core/sorting.hpp"

namespace meniscus {
namespace {

/// The indices of the points that are lowest or highest along some axis within their cell.
std::vector<int> outermost_in_cells(const std::vector<Vec3>& points, double cell_size) {
  std::map<Index3, std::array<int, 6>> extremes;
  for (int i = 0; i < std::ssize(points); ++i) {
    const Eigen::Vector3i cell = (points[i] / cell_size).array().floor().cast<int>();
    auto& best = extremes.try_emplace({cell.x(), cell.y(), cell.z()}, std::array{i, i, i, i, i, i}).first->second;
    for (int axis = 0; axis < 3; ++axis) {
      if (points[i][axis] < points[best[axis]][axis]) best[axis] = i;
      if (points[i][axis] > points[best[axis + 3]][axis]) best[axis + 3] = i;
    }
  }
  std::vector<int> kept;
  for (const auto& [cell, best] : extremes) kept.insert(kept.end(), best.begin(), best.end());
  sort_without_repeats(kept);
  return kept;
}

}  // namespace

void add_row_of_balls(std::vector<Ball>& balls, const Vec3& from, const Vec3& to, double radius, double spacing) {
  const int count = static_cast<int>(std::min(std::ceil((to - from).norm() / spacing), 256.0));
  for (int i = 0; i < count; ++i) balls.push_back({from + (to - from) * i / count, radius});
}

std::vector<Ball> balls_at_points(const std::vector<Vec3>& points) {
  std::vector<int> kept(points.size());
  std::iota(kept.begin(), kept.end(), 0);
  double cell_size = bounds_of(points).diagonal().norm() / 64.0;
  while (kept.size() > max_contact_balls) {
    kept = outermost_in_cells(points, cell_size);
    cell_size *= 1.5;
  }
  std::vector<Ball> balls;
  balls.reserve(kept.size());
  for (const int i : kept) balls.push_back({points[i], 0.0});
  return balls;
}

std::vector<Ball> balls_on_edges(const TriangleMesh& mesh, double spacing) {
  constexpr double most_points = 4096.0;
  std::map<std::pair<int, int>, Vec3> first_normals;
  std::vector<std::pair<Vec3, Vec3>> edges;
  double length = 0.0;
  for (const Index3& triangle : mesh.triangles) {
    const Vec3 normal = mesh.area_vector(triangle).normalized();
    for (int i = 0; i < 3; ++i) {
      const auto [a, b] = std::minmax(triangle[i], triangle[(i + 1) % 3]);
      const double span = (mesh.points[b] - mesh.points[a]).norm();
      if (span < 2.0 * spacing) continue;
      const auto [other, is_first] = first_normals.try_emplace({a, b}, normal);
      if (is_first || other->second.dot(normal) > 0.999) continue;
      edges.emplace_back(mesh.points[a], mesh.points[b]);
      length += span;
    }
  }
  std::vector<Vec3> points = mesh.points;
  for (const auto& [from, to] : edges) {
    const int count = static_cast<int>((to - from).norm() / std::max(spacing, length / most_points));
    for (int i = 1; i < count; ++i) points.emplace_back(from + (to - from) * i / count);
  }
  return balls_at_points(points);
}

}  // namespace meniscus
