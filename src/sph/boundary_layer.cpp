#include "meniscus/sph/boundary_layer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "kernel.hpp"

namespace meniscus::sph {
namespace {

/// The particles lie about this far apart: close enough for the liquid to slide over them smoothly.
constexpr double pitch = 2.0 / 3.0;

/// Cuts a surface into patches: one for each cell of a lattice, and each way that the surface faces there.
class Patches {
 public:
  void add(const Vec3& a, const Vec3& b, const Vec3& c) {
    const double ab = (b - a).squaredNorm();
    if (ab < (c - b).squaredNorm() || ab < (a - c).squaredNorm()) return add(b, c, a);
    if (ab > square(0.75 * pitch)) {
      add(a, 0.5 * (a + b), c);
      return add(0.5 * (a + b), b, c);
    }
    const Vec3 area_vector = 0.5 * (b - a).cross(c - a);
    const Vec3 centre = (a + b + c) / 3.0;
    int axis = 0;
    if (area_vector.cwiseAbs().maxCoeff(&axis) == 0.0) return;
    const Eigen::Vector3i cell = (centre / pitch).array().floor().cast<int>();
    Patch& patch = patches_[{cell.x(), cell.y(), cell.z(), area_vector[axis] > 0.0 ? axis : axis + 3}];
    patch.moment += area_vector.norm() * centre;
    patch.area += area_vector.norm();
  }

  /// A point for each patch, with its area as its volume.
  std::vector<BoundaryLayer::Point> centres() const {
    std::vector<BoundaryLayer::Point> points;
    for (const auto& [key, patch] : patches_) points.push_back({patch.moment / patch.area, patch.area});
    return points;
  }

 private:
  struct Patch {
    Vec3 moment = Vec3::Zero();
    double area = 0.0;
  };

  std::map<std::array<int, 4>, Patch> patches_;
};

/// Takes a point of the surface down to the layer's depth, or as deep as a thin solid allows.
Vec3 sunk(Vec3 point, const BoundaryLayer::NearestPlace& nearest) {
  const auto miss = [](const Nearest& place) { return place.distance + BoundaryLayer::depth; };
  Nearest here = nearest(point);
  double stride = 1.0;
  for (int trial = 0; trial < 10 && std::abs(miss(here)) > 0.005; ++trial) {
    const Vec3 next = point - stride * miss(here) * here.normal;
    const Nearest there = nearest(next);
    if (std::abs(miss(there)) < std::abs(miss(here))) {
      point = next;
      here = there;
    } else {
      stride *= 0.5;
    }
  }
  return point;
}

/// The integral of W over a plane at the distance z.
double plane_integral(double z) {
  const double outer = spline::short_of(2.0F, z);
  const double inner = spline::short_of(1.0F, z);
  return square(square(outer)) * (0.25 - 0.1 * outer) - square(square(inner)) * (0.5 - 0.4 * inner);
}

BoundaryLayer::Triangles triangles_of(const Shape& shape, double spacing) {
  return [&shape, spacing](const BoundaryLayer::TriangleVisitor& visit) {
    const TriangleMesh mesh = shape.triangulation();
    for (const Index3& triangle : mesh.triangles) {
      const auto [a, b, c] = mesh.corners(triangle);
      visit(a / spacing, b / spacing, c / spacing);
    }
  };
}

}  // namespace

BoundaryLayer::BoundaryLayer(const Triangles& triangles, const NearestPlace& nearest) {
  Patches patches;
  triangles([&](const Vec3& a, const Vec3& b, const Vec3& c) { patches.add(a, b, c); });
  points_ = patches.centres();
  for (Point& point : points_) point.position = sunk(point.position, nearest);
  sort_into_columns();
  // psi_b = A_b / sum A W, so that particles count less where they crowd, as in an edge or a thin plate.
  std::vector<double> crowding;
  for (const Point& point : points_) crowding.push_back(density_at(point.position).value);
  for (std::size_t b = 0; b < points_.size(); ++b) points_[b].volume /= crowding[b];
}

BoundaryLayer::BoundaryLayer(const Shape& shape, double spacing)
    : BoundaryLayer(triangles_of(shape, spacing), [&](const Vec3& point) {
        const Nearest place = shape.nearest(spacing * point);
        return Nearest{place.distance / spacing, place.point / spacing, place.normal};
      }) {}

int BoundaryLayer::column_along(int axis, double x) const {
  return static_cast<int>(std::floor(x)) - first_column_[axis];
}

void BoundaryLayer::sort_into_columns() {
  if (points_.empty()) return;
  Bounds bounds;
  for (const Point& point : points_) bounds.extend(point.position);
  for (const int axis : {0, 1}) {
    first_column_[axis] = static_cast<int>(std::floor(bounds.min()[axis]));
    columns_[axis] = column_along(axis, bounds.max()[axis]) + 1;
  }
  const auto column = [&](const Point& point) {
    return column_along(0, point.position.x()) * columns_[1] + column_along(1, point.position.y());
  };
  std::stable_sort(points_.begin(), points_.end(), [&](const Point& a, const Point& b) {
    return std::pair(column(a), a.position.z()) < std::pair(column(b), b.position.z());
  });
  starts_.assign(columns_[0] * columns_[1] + 1, 0);
  for (const Point& point : points_) ++starts_[column(point) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

BoundaryDensity BoundaryLayer::density_at(const Vec3& position) const {
  const auto first = [&](int axis) { return std::max(column_along(axis, position[axis] - spline::reach), 0); };
  const auto last = [&](int axis) {
    return std::min(column_along(axis, position[axis] + spline::reach) + 1, columns_[axis]);
  };
  const auto is_too_low = [&](const Point& point) { return point.position.z() < position.z() - spline::reach; };
  const std::array<int, 2> begin = {first(0), first(1)};
  const std::array<int, 2> end = {last(0), last(1)};
  BoundaryDensity sum;
  for (int i = begin[0]; i < end[0]; ++i) {
    for (int column = i * columns_[1] + begin[1]; column < i * columns_[1] + end[1]; ++column) {
      const auto top = points_.begin() + starts_[column + 1];
      auto point = std::partition_point(points_.begin() + starts_[column], top, is_too_low);
      for (; point != top && point->position.z() < position.z() + spline::reach; ++point) {
        const Vec3 offset = position - point->position;
        if (offset.squaredNorm() >= square(spline::reach)) continue;
        sum.value += point->volume * spline::value(offset.norm());
        sum.gradient += point->volume * spline::slope(offset.norm()) * offset;
      }
    }
  }
  return sum;
}

BoundaryDensity BoundaryLayer::flat_density(double distance, const Vec3& normal) {
  const double z = std::max(distance + depth, 0.0);
  return {plane_integral(z) / plane_integral(0.0), -2.0 * pi * z * spline::value(z) / plane_integral(0.0) * normal};
}

}  // namespace meniscus::sph
