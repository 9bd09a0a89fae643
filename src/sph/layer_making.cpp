#include "meniscus/sph/layer_making.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "conversions.hpp"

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
  std::vector<BoundaryLayer::Point> points(const NearestPlace& nearest) const {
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
      points.push_back({plain(Vec3(centre - (depth + place.distance) * normal)), shrinkage * patch.area, plain(normal),
                        plain(centre), patch.area_vector.norm()});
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

Triangles triangles_of(const Shape& shape, double spacing) {
  return [&shape, spacing](const TriangleVisitor& visit) {
    const TriangleMesh mesh = shape.triangulation();
    for (const Index3& triangle : mesh.triangles) {
      const auto [a, b, c] = mesh.corners(triangle);
      visit(a / spacing, b / spacing, c / spacing);
    }
  };
}

BoundaryLayer in_columns(std::vector<BoundaryLayer::Point> points) {
  BoundaryLayer layer{std::move(points)};
  if (layer.points.empty()) return layer;
  Extent bounds;
  for (const BoundaryLayer::Point& point : layer.points) bounds += {point.position, point.position};
  for (const int axis : {0, 1}) {
    layer.first_column[axis] = static_cast<int>(std::floor(bounds.low[axis]));
    layer.columns[axis] = layer.view().column_along(axis, bounds.high[axis]) + 1;
  }
  const auto column = [view = layer.view()](const BoundaryLayer::Point& point) {
    return view.column_along(0, point.position.x) * view.columns[1] + view.column_along(1, point.position.y);
  };
  std::ranges::stable_sort(
      layer.points, {}, [&](const BoundaryLayer::Point& point) { return std::pair(column(point), point.position.z); });
  layer.starts.assign(layer.columns[0] * layer.columns[1] + 1, 0);
  for (const BoundaryLayer::Point& point : layer.points) ++layer.starts[column(point) + 1];
  std::partial_sum(layer.starts.begin(), layer.starts.end(), layer.starts.begin());
  return layer;
}

// Where two parts of a union are flush, both bring their faces.
void thin_out_overlaps(BoundaryLayer& layer) {
  constexpr double usual_scatter = 1.15;
  std::vector<double> coats;
  for (const BoundaryLayer::Point& point : layer.points) {
    double sum = 0.0;
    layer.view().for_each_near(point.position, [&](const BoundaryLayer::Point& other, const Double3& offset) {
      const bool is_flush = other.normal.dot(point.normal) > 0.99 && std::abs(offset.dot(point.normal)) < 0.1;
      if (is_flush) sum += other.area * spline::value(offset.norm());
    });
    coats.push_back(sum / plane_integral(0.0));
  }
  for (std::size_t b = 0; b < coats.size(); ++b) {
    if (coats[b] < usual_scatter) continue;
    layer.points[b].area /= coats[b];
    layer.points[b].volume /= coats[b];
  }
}

}  // namespace

BoundaryLayer make_layer(const Triangles& triangles, const NearestPlace& nearest) {
  Patches patches;
  triangles([&](const Vec3& a, const Vec3& b, const Vec3& c) { patches.add(a, b, c); });
  BoundaryLayer layer = in_columns(patches.points(nearest));
  thin_out_overlaps(layer);
  return layer;
}

BoundaryLayer make_layer(const Shape& shape, double spacing) {
  return make_layer(triangles_of(shape, spacing), [&](const Vec3& point) {
    const Nearest place = shape.nearest(spacing * point);
    return Nearest{place.distance / spacing, place.point / spacing, place.normal, spacing * place.curvature};
  });
}

}  // namespace meniscus::sph
