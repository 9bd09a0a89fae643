#include "meniscus/geometry/terrain.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>

namespace meniscus {
namespace {

using Patch = HeightSpline::Patch;

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<Bounds> patch_bounds(const HeightSpline& spline, double margin) {
  std::vector<Bounds> boxes;
  boxes.reserve(spline.patches());
  for (int i = 0; i < spline.patches(); ++i) boxes.push_back(spline.patch(i, margin).bounds());
  return boxes;
}

Vec3 raised(const Vec2& place, double z) { return {place.x(), place.y(), z}; }

/// A lower bound, from a tilted disc that holds the patch. On a slope that is much tighter than a box.
double least_squared_distance(const Patch& patch, const Vec3& point) {
  const Eigen::Matrix4d control = patch.control_heights();
  const auto control_point = [&](int i, int j) { return raised(patch.place(i, j), control(i, j)); };
  const Vec3 centre = raised(patch.corner + 0.5 * patch.size, control.mean());
  const Vec3 axis =
      (control_point(3, 3) - control_point(0, 0)).cross(control_point(0, 3) - control_point(3, 0)).normalized();
  double thickness = 0.0;
  double squared_radius = 0.0;
  for (int k = 0; k < 16; ++k) {
    const Vec3 arm = control_point(k % 4, k / 4) - centre;
    thickness = std::max(thickness, std::abs(arm.dot(axis)));
    squared_radius = std::max(squared_radius, arm.squaredNorm());
  }
  const Vec3 away = point - centre;
  return square(std::max(std::abs(away.dot(axis)) - thickness, 0.0)) +
         square(std::max(tangential(away, axis).norm() - std::sqrt(squared_radius), 0.0));
}

Vec2 nearest_known_place(const Patch& patch, const Vec3& point) {
  Eigen::Matrix4d squared_distances;
  for (int k = 0; k < 16; ++k) {
    squared_distances(k) = (raised(patch.place(k % 4, k / 4), patch.heights(k)) - point).squaredNorm();
  }
  int i = 0;
  int j = 0;
  squared_distances.minCoeff(&i, &j);
  return patch.place(i, j);
}

}  // namespace

/// A place on the ground, as seen from some point.
struct Terrain::Foothold {
  Vec2 place;
  HeightSpline::Sample ground;
  double squared_distance;
};

Terrain::Terrain(const Bounds& tank, const Bounds& map, int columns, const std::vector<double>& heights)
    : tank_(tank),
      spline_(map.min().head<2>(), map.sizes().head<2>(), columns, heights),
      margin_(0.25 * tank.sizes().head<2>().maxCoeff()),
      patches_(patch_bounds(spline_, margin_)),
      lowest_(infinity),
      highest_(-infinity) {
  for (const Bounds& box : patch_bounds(spline_, 0.0)) {
    lowest_ = std::min(lowest_, box.min().z());
    highest_ = std::max(highest_, box.max().z());
  }
}

Terrain::Foothold Terrain::foothold(const Vec2& place, const Vec3& point) const {
  const HeightSpline::Sample ground = spline_.at(place);
  return {place, ground, (raised(place, ground.height) - point).squaredNorm()};
}

/// Newton's method on half the squared distance. With the ground z(x) and the gap e = z - p_z, that has the gradient
/// x - p + e grad z and the Hessian 1 + grad z grad z^T + e hess z. The last term is dropped where it spoils convexity.
Terrain::Foothold Terrain::descend(Foothold at, const Vec3& point) const {
  constexpr int max_trials = 100;
  const double rounding = 4.0 * std::numeric_limits<double>::epsilon() * point.norm();
  const double close_enough = 1e-11 * spline_.pixel().minCoeff() + rounding;
  double share = 1.0;
  for (int trial = 0; trial < max_trials; ++trial) {
    const auto& [height, slope, bend] = at.ground;
    const double gap = height - point.z();
    const Eigen::Matrix2d metric = Eigen::Matrix2d::Identity() + slope * slope.transpose();
    const Eigen::Matrix2d hessian = metric + gap * bend;
    const bool is_convex = hessian(0, 0) > 1e-3 && hessian.determinant() > 1e-3 * hessian.trace();
    const Vec2 step = -share * (is_convex ? hessian : metric).inverse() * (at.place - point.head<2>() + gap * slope);
    if (!(step.dot(metric * step) > square(close_enough))) break;
    const Foothold next = foothold(at.place + step, point);
    const bool is_nearer = std::sqrt(next.squared_distance) <= std::sqrt(at.squared_distance) + rounding;
    if (is_nearer) at = next;
    share = is_nearer ? std::min(2.0 * share, 1.0) : 0.25 * share;
  }
  return at;
}

Terrain::Foothold Terrain::search(const Foothold& below, const Vec3& point, double reach) const {
  Foothold best = below.squared_distance < square(reach) ? descend(below, point) : below;
  const auto squared_reach = [&] { return std::min((1.0 - 1e-12) * best.squared_distance, square(reach)); };
  if (best.squared_distance < square(1e-6 * spline_.pixel().minCoeff())) return best;
  patches_.visit_near(point, squared_reach(), [&](int index) {
    const Patch patch = spline_.patch(index, margin_);
    if (least_squared_distance(patch, point) >= squared_reach()) return squared_reach();
    const Foothold found = descend(foothold(nearest_known_place(patch, point), point), point);
    if (found.squared_distance < squared_reach()) best = found;
    return squared_reach();
  });
  return best;
}

/// With w = sqrt(1 + |grad z|^2), the normal is (-grad z, 1) / w, and the curvature is the tangential part of -hess z /
/// w.
Nearest Terrain::nearest(const Vec3& point) const {
  const Foothold below = foothold(point.head<2>(), point);
  const Foothold foot = search(below, point, infinity);
  const Vec3 upward = raised(-foot.ground.gradient, 1.0);
  const Vec3 normal = upward.normalized();
  const Eigen::Matrix<double, 3, 2> onto_tangent = (Mat3::Identity() - normal * normal.transpose()).leftCols<2>();
  return {std::copysign(std::sqrt(foot.squared_distance), point.z() - below.ground.height),
          raised(foot.place, foot.ground.height), normal,
          -onto_tangent * foot.ground.hessian * onto_tangent.transpose() / upward.norm()};
}

double Terrain::distance(const Vec3& point, double reach) const {
  if (point.z() - patches_.bounds().max().z() >= std::max(reach, 0.0)) return reach;
  const Foothold below = foothold(point.head<2>(), point);
  if (point.z() < below.ground.height)
    return std::min(-std::sqrt(search(below, point, infinity).squared_distance), reach);
  return reach > 0.0 ? std::min(std::sqrt(search(below, point, reach).squared_distance), reach) : reach;
}

TriangleMesh Terrain::triangulation() const {
  const Vec2 size = tank_.sizes().head<2>();
  const Eigen::Array2i cuts = (2.0 * size.array() / spline_.pixel().array()).round().max(64.0).min(256.0).cast<int>();
  TriangleMesh mesh;
  for (int j = 0; j <= cuts.y(); ++j) {
    for (int i = 0; i <= cuts.x(); ++i) {
      const Vec2 place = tank_.min().head<2>() + Vec2(size.x() * i / cuts.x(), size.y() * j / cuts.y());
      const int here = static_cast<int>(mesh.points.size());
      mesh.points.push_back(raised(place, spline_.at(place).height));
      if (i == 0 || j == 0) continue;
      const int south = here - cuts.x() - 1;
      mesh.triangles.push_back({south - 1, south, here});
      mesh.triangles.push_back({south - 1, here, here - 1});
    }
  }
  return mesh;
}

}  // namespace meniscus
