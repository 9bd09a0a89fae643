#include "meniscus/model/cavities.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "meniscus/core/disjoint_sets.hpp"
#include "meniscus/geometry/union.hpp"

namespace meniscus {
namespace {

constexpr double most_lines_along_a_side = 512.0;
/// In pitches. A path that comes this near the solid has met it.
constexpr double touching = 0.02;

/// A solid that is all one surface has no hollow.
bool may_be_hollow(const Shape& shape) {
  if (!parts_of(shape).empty()) return true;
  const TriangleMesh mesh = shape.triangulation();
  DisjointSets shells(mesh.points.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    shells.unite(a, b);
    shells.unite(a, c);
  }
  const auto shell_of = [&](const Index3& triangle) { return shells.find(triangle[0]); };
  return std::ranges::any_of(mesh.triangles,
                             [&](const Index3& triangle) { return shell_of(triangle) != shell_of(mesh.triangles[0]); });
}

}  // namespace

Cavities::Cavities(std::shared_ptr<const Shape> shape, double pitch)
    : shape_(std::move(shape)),
      pitch_(std::max(pitch, shape_->bounds().sizes().maxCoeff() / most_lines_along_a_side)),
      bounds_(grown(shape_->bounds(), 0.7 * pitch_)) {
  if (!may_be_hollow(*shape_)) return;
  for (const int axis : {0, 1}) counts_.at(axis) = static_cast<int>(std::ceil(bounds_.sizes()[axis] / pitch_)) + 1;
  int stretches = 0;
  for (int j = 0; j < counts_[1]; ++j) {
    for (int i = 0; i < counts_[0]; ++i)
      stretches += static_cast<int>(lines_.emplace_back(stretches_of(i, j, stretches)).size());
  }
  find_sealed(stretches);
  if (std::find(is_sealed_.begin(), is_sealed_.end(), true) == is_sealed_.end()) lines_.clear();
}

Vec3 Cavities::on_line(int i, int j, double z) const {
  return {bounds_.min().x() + i * pitch_, bounds_.min().y() + j * pitch_, z};
}

// No stride is longer than the distance to the surface, so none leaps a wall.
std::vector<Cavities::Stretch> Cavities::stretches_of(int i, int j, int first_index) const {
  const double near = touching * pitch_;
  std::vector<Stretch> stretches;
  bool was_empty = false;
  for (double z = bounds_.min().z(); z < bounds_.max().z();) {
    const double distance = shape_->distance(on_line(i, j, z), 8.0 * pitch_);
    const bool is_empty = distance > near;
    if (is_empty && !was_empty) stretches.push_back({z, z, first_index + static_cast<int>(stretches.size())});
    if (is_empty) stretches.back().high = z;
    was_empty = is_empty;
    z += is_empty ? distance - 0.5 * near : std::max(-distance, 5.0 * near);
  }
  if (was_empty) stretches.back().high = bounds_.max().z();
  return stretches;
}

bool Cavities::is_clear(const Vec3& from, const Vec3& to) const {
  const double length = (to - from).norm();
  for (double along = 0.0; along < length;) {
    const double distance = shape_->distance(from + along / length * (to - from), 2.0 * length + pitch_);
    if (distance <= 0.5 * touching * pitch_) return false;
    along += distance;
  }
  return true;
}

bool Cavities::are_joined(const Vec3& line, const Vec3& other_line, double low, double high) const {
  const int levels = static_cast<int>(std::ceil((high - low) / pitch_));
  for (int k = 0; k < levels; ++k) {
    const Vec3 rise = std::lerp(low, high, (k + 0.5) / levels) * Vec3::UnitZ();
    if (is_clear(line + rise, other_line + rise)) return true;
  }
  return false;
}

// A lone stretch in a narrow slit may find no neighbour, so a cavity must have room somewhere.
void Cavities::find_sealed(int stretches) {
  DisjointSets spaces(stretches);
  const auto join = [&](int i, int j, int other_i, int other_j) {
    for (const Stretch& one : line(i, j)) {
      for (const Stretch& other : line(other_i, other_j)) {
        if (spaces.find(one.index) != spaces.find(other.index) &&
            are_joined(on_line(i, j, 0.0), on_line(other_i, other_j, 0.0), std::max(one.low, other.low),
                       std::min(one.high, other.high))) {
          spaces.unite(one.index, other.index);
        }
      }
    }
  };
  constexpr int outside = 0;  // the first line passes beside the solid
  for (int j = 0; j < counts_[1]; ++j) {
    for (int i = 0; i < counts_[0]; ++i) {
      for (const Stretch& end : {line(i, j).front(), line(i, j).back()}) spaces.unite(outside, end.index);
      if (i > 0) join(i, j, i - 1, j);
      if (j > 0) join(i, j, i, j - 1);
    }
  }
  is_sealed_.assign(stretches, false);
  for (int n = 0; n < std::ssize(lines_); ++n) {
    for (const Stretch& stretch : lines_[n]) {
      const int space = spaces.find(stretch.index);
      if (space == outside || is_sealed_[space]) continue;
      const Vec3 middle = on_line(n % counts_[0], n / counts_[0], 0.5 * (stretch.low + stretch.high));
      is_sealed_[space] = shape_->distance(middle, pitch_) > 0.5 * pitch_;
    }
  }
  for (int index = 0; index < stretches; ++index) is_sealed_[index] = is_sealed_[spaces.find(index)];
}

// The point is first moved a little clear of the solid, out of any corner, and then looks for a stretch that it sees.
bool Cavities::contain(const Vec3& point) const {
  if (is_empty() || !bounds_.contains(point)) return false;
  const double clearance = 5.0 * touching * pitch_;
  Vec3 viewpoint = point;
  for (int wall = 0; wall < 4 && shape_->distance(viewpoint, clearance) < 0.5 * clearance; ++wall) {
    const Nearest nearest = shape_->nearest(viewpoint);
    viewpoint = nearest.point + clearance * nearest.normal;
  }
  const Eigen::Array3i cell = ((viewpoint - bounds_.min()) / pitch_).array().floor().cast<int>();
  for (int j = std::max(cell.y() - 1, 0); j < std::min(cell.y() + 3, counts_[1]); ++j) {
    for (int i = std::max(cell.x() - 1, 0); i < std::min(cell.x() + 3, counts_[0]); ++i) {
      for (const Stretch& stretch : line(i, j)) {
        const double inset = 0.5 * std::min(pitch_, stretch.high - stretch.low);
        const double z = std::min(std::max(viewpoint.z(), stretch.low + inset), stretch.high - inset);
        const bool is_near = std::abs(z - viewpoint.z()) < 2.0 * pitch_;
        if (is_sealed_[stretch.index] && is_near && is_clear(viewpoint, on_line(i, j, z))) return true;
      }
    }
  }
  return false;
}

}  // namespace meniscus
