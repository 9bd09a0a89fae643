#include "meniscus/geometry/contact_balls.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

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
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

}  // namespace

void add_row_of_balls(std::vector<Ball>& balls, const Vec3& from, const Vec3& to, double radius, double spacing) {
  const int count = static_cast<int>(std::min(std::ceil((to - from).norm() / spacing), 256.0));
  for (int i = 0; i < count; ++i) balls.push_back({from + (to - from) * i / count, radius});
}

std::vector<Ball> balls_at_points(const std::vector<Vec3>& points) {
  constexpr std::size_t max_balls = 4096;
  std::vector<int> kept(points.size());
  std::iota(kept.begin(), kept.end(), 0);
  double cell_size = bounds_of(points).diagonal().norm() / 64.0;
  while (kept.size() > max_balls) {
    kept = outermost_in_cells(points, cell_size);
    cell_size *= 1.5;
  }
  std::vector<Ball> balls;
  balls.reserve(kept.size());
  for (const int i : kept) balls.push_back({points[i], 0.0});
  return balls;
}

}  // namespace meniscus
