#include <algorithm>
#include <limits>
#include <utility>

#include "meniscus/geometry/contact_balls.hpp"
#include "meniscus/geometry/mesh_distance.hpp"
#include "meniscus/geometry/mesh_normals.hpp"
#include "meniscus/geometry/moments.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "meniscus/geometry/union.hpp"

namespace meniscus {
namespace {

/// A closed mesh, grown by a thousandth of its feature radius so that its convex creases are round.
class MeshShape final : public Shape {
 public:
  MeshShape(TriangleMesh mesh, MassProperties mass)
      : mass_(std::move(mass)),
        offset_(1e-3 * mass_.feature_radius()),
        core_(std::move(mesh)),
        normals_(core_, offset_),
        balls_(balls_on_edges(core_.mesh(), 0.5 * mass_.feature_radius())) {}
  MeshShape(const MeshShape&) = delete;
  MeshShape& operator=(const MeshShape&) = delete;

  Nearest nearest(const Vec3& point) const override {
    const auto find = [this](const Vec3& from, double reach) {
      return core_.foot_within(from, reach).value_or(MeshFoot());
    };
    const MeshFoot closest = find(point, std::numeric_limits<double>::infinity());
    const MeshFoot foot = exposed_foot(closest, offset_, find);
    const MeshNormals::Sample smooth = normals_.at(foot);
    return {closest.distance - offset_, foot.raised(offset_), smooth.normal, smooth.curvature};
  }

  double distance(const Vec3& point, double reach) const override {
    // A point with no triangle near it may be deep inside, but no deeper than half the least width of the bounds.
    const double deepest = core_.bounds().contains(point) ? 0.501 * core_.bounds().sizes().minCoeff() : 0.0;
    const std::optional<MeshFoot> foot = core_.foot_within(point, std::max(reach + offset_, deepest));
    return foot ? std::min(foot->distance - offset_, reach) : reach;
  }

  bool comes_within(const Vec3& point, double reach) const override {
    return core_.foot_within(point, reach + offset_).has_value();
  }

  const MassProperties& mass_properties() const override { return mass_; }
  Bounds bounds() const override { return grown(core_.bounds(), offset_); }
  const std::vector<Ball>& contact_balls() const override { return balls_; }
  TriangleMesh triangulation() const override { return core_.mesh(); }

 private:
  MassProperties mass_;
  double offset_;
  MeshDistance core_;
  MeshNormals normals_;
  std::vector<Ball> balls_;
};

void move_origin(TriangleMesh& mesh, const Vec3& origin) {
  for (Vec3& point : mesh.points) point -= origin;
}

/// The solid, in the place that it has in the mesh's frame.
Part placed_solid(TriangleMesh mesh) {
  const Vec3 middle = bounds_of(mesh.points).center();
  move_origin(mesh, middle);  // moments about a distant origin would lose digits
  Moments moments;
  double area = 0.0;
  for (const Index3& triangle : mesh.triangles) {
    const auto [a, b, c] = mesh.corners(triangle);
    moments.add_tetrahedron(a, b, c);
    area += mesh.area_vector(triangle).norm();
  }
  move_origin(mesh, moments.centroid());
  return {std::make_shared<MeshShape>(std::move(mesh), moments.mass_properties(area)), middle + moments.centroid()};
}

}  // namespace

std::shared_ptr<const Shape> make_mesh_shape(TriangleMesh mesh) { return placed_solid(std::move(mesh)).shape; }

std::shared_ptr<const Shape> make_mesh_shape(std::vector<TriangleMesh> solids) {
  std::vector<Part> parts;
  for (TriangleMesh& solid : solids) parts.push_back(placed_solid(std::move(solid)));
  return parts.size() == 1 ? parts.front().shape : make_union(parts);
}

}  // namespace meniscus
