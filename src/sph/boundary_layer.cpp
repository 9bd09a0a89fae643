#include "meniscus/sph/boundary_layer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "meniscus/sph/kernel.hpp"

namespace meniscus::sph {
namespace {

constexpr double pitch = BoundaryLayer::pitch;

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
    patch.area_vector += area_vector;
  }

  /// A boundary particle under each patch that is not buried.
  std::vector<BoundaryLayer::Point> points(const BoundaryLayer::NearestPlace& nearest) const {
    constexpr double skin = 0.1;
    constexpr double depth = BoundaryLayer::depth;
    std::vector<BoundaryLayer::Point> points;
    for (const auto& [key, patch] : patches_) {
      const Vec3 centre = patch.moment / patch.area;
      const Vec3 normal = patch.area_vector.normalized();
      if (nearest(centre + skin * normal).distance < -0.5 * skin) continue;
      const Nearest place = nearest(centre);
      // Under a convex surface the layer has less area than the surface.
      const double shrinkage = std::clamp(1.0 - depth * place.curvature.trace(), 0.5, 1.0);
      points.push_back({centre - (depth + place.distance) * normal, shrinkage * patch.area, normal, centre,
                        patch.area_vector.norm()});
    }
    return points;
  }

 private:
  struct Patch {
    Vec3 moment = Vec3::Zero();
    Vec3 area_vector = Vec3::Zero();
    double area = 0.0;
  };

  std::map<std::array<int, 4>, Patch> patches_;
};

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

BoundaryDensity BoundaryDensity::rotated(const Mat3& rotation) const {
  return {value, rotation * gradient, rotation * normal_moment * rotation.transpose(),
          rotation * tangential_moment * rotation.transpose()};
}

BoundaryLayer::BoundaryLayer(const Triangles& triangles, const NearestPlace& nearest) {
  Patches patches;
  triangles([&](const Vec3& a, const Vec3& b, const Vec3& c) { patches.add(a, b, c); });
  points_ = patches.points(nearest);
  sort_into_columns();
  thin_out_overlaps();
}

BoundaryLayer::BoundaryLayer(const Shape& shape, double spacing)
    : BoundaryLayer(triangles_of(shape, spacing), [&](const Vec3& point) {
        const Nearest place = shape.nearest(spacing * point);
        return Nearest{place.distance / spacing, place.point / spacing, place.normal, spacing * place.curvature};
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

template <class Visit>
void BoundaryLayer::for_each_near(const Vec3& position, const Visit& visit) const {
  const auto first = [&](int axis) { return std::max(column_along(axis, position[axis] - spline::reach), 0); };
  const auto last = [&](int axis) {
    return std::min(column_along(axis, position[axis] + spline::reach) + 1, columns_[axis]);
  };
  const auto is_too_low = [&](const Point& point) { return point.position.z() < position.z() - spline::reach; };
  const std::array<int, 2> begin = {first(0), first(1)};
  const std::array<int, 2> end = {last(0), last(1)};
  for (int i = begin[0]; i < end[0]; ++i) {
    for (int column = i * columns_[1] + begin[1]; column < i * columns_[1] + end[1]; ++column) {
      const auto top = points_.begin() + starts_[column + 1];
      auto point = std::partition_point(points_.begin() + starts_[column], top, is_too_low);
      for (; point != top && point->position.z() < position.z() + spline::reach; ++point) {
        const Vec3 offset = position - point->position;
        if (offset.squaredNorm() < square(spline::reach)) visit(*point, offset);
      }
    }
  }
}

// Where two parts of a union are flush, both bring their faces.
void BoundaryLayer::thin_out_overlaps() {
  constexpr double usual_scatter = 1.15;
  std::vector<double> coats;
  for (const Point& point : points_) {
    double sum = 0.0;
    for_each_near(point.position, [&](const Point& other, const Vec3& offset) {
      const bool is_flush = other.normal.dot(point.normal) > 0.99 && std::abs(offset.dot(point.normal)) < 0.1;
      if (is_flush) sum += other.area * spline::value(offset.norm());
    });
    coats.push_back(sum / plane_integral(0.0));
  }
  for (std::size_t b = 0; b < points_.size(); ++b) {
    if (coats[b] < usual_scatter) continue;
    points_[b].area /= coats[b];
    points_[b].volume /= coats[b];
  }
}

BoundaryDensity BoundaryLayer::density_at(const Vec3& position) const {
  BoundaryDensity sum;
  for_each_near(position, [&](const Point& point, const Vec3& offset) {
    const double rise = offset.dot(point.normal);
    const double volume = point.volume * std::min(0.5 + 2.0 * (rise - depth), 1.0);  // fades out behind its face
    if (volume <= 0.0) return;
    const double r = offset.norm();
    const double share = volume * spline::value(r);
    const double slope = volume * spline::slope(r);
    const Mat3 across = point.normal * point.normal.transpose();
    sum.value += share;
    sum.gradient += slope * offset;
    sum.normal_moment -= slope * rise * rise * across;
    sum.tangential_moment -= share * across;
  });
  sum.tangential_moment.diagonal().array() += sum.value;
  return sum;
}

BoundaryDensity BoundaryLayer::flat_density(double distance, const Vec3& normal) {
  const double z = std::max(distance + depth, 0.0);
  const double share = plane_integral(z);
  const double fall = 2.0 * pi * z * spline::value(z);
  const Mat3 across = normal * normal.transpose();
  return {share, -fall * normal, z * fall * across, share * (Mat3::Identity() - across)};
}

}  // namespace meniscus::sph
