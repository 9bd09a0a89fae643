#include "meniscus/geometry/union.hpp"

#include <limits>
#include <utility>

#include "union_mass.hpp"
#include "union_surface.hpp"

namespace meniscus {
namespace {

class Union final : public Shape {
 public:
  Union(std::vector<Part> parts, MassProperties mass) : surface_(std::move(parts)), mass_(std::move(mass)) {
    for (const Part& part : surface_.parts()) add_exposed_balls(part);
  }

  const std::vector<Part>& parts() const { return surface_.parts(); }

  Nearest nearest(const Vec3& point) const override { return surface_.nearest(point); }
  double distance(const Vec3& point, double reach) const override { return surface_.distance(point, reach); }

  const MassProperties& mass_properties() const override { return mass_; }

  double local_radius(const Vec3& point) const override {
    const auto [closest, nearest] = surface_.closest_part(point, std::numeric_limits<double>::infinity());
    if (closest == nullptr) return mass_.feature_radius();
    double radius = closest->shape->local_radius(closest->to_own_frame(point));
    for (const Part& part : parts()) {
      const double own = part.shape->local_radius(part.to_own_frame(point));
      if (own < radius) radius = own + part.distance(point, nearest + radius - own) - nearest;
    }
    return radius;
  }

  double least_local_radius() const override {
    double least = mass_.feature_radius();
    for (const Part& part : parts()) least = std::min(least, part.shape->least_local_radius());
    return least;
  }

  Bounds bounds() const override { return surface_.bounds(); }
  const std::vector<Ball>& contact_balls() const override { return balls_; }

  /// The parts' own closed meshes, whose buried facets cannot be seen.
  TriangleMesh triangulation() const override {
    TriangleMesh whole;
    for (const Part& part : parts()) {
      const TriangleMesh mesh = part.shape->triangulation();
      const int first = static_cast<int>(whole.points.size());
      for (const Vec3& point : mesh.points) whole.points.push_back(part.to_union_frame(point));
      for (const Index3& t : mesh.triangles) whole.triangles.push_back({first + t[0], first + t[1], first + t[2]});
    }
    return whole;
  }

 private:
  void add_exposed_balls(const Part& part) {
    const double cover = 2e-3 * part.shape->mass_properties().feature_radius();  // more than a mesh's skin
    for (const Ball& ball : part.shape->contact_balls()) {
      const Vec3 centre = part.to_union_frame(ball.centre);
      if (surface_.distance(centre, 0.0) > -ball.radius - cover) {
        balls_.push_back({centre, ball.radius});
      }
    }
  }

  UnionSurface surface_;
  MassProperties mass_;
  std::vector<Ball> balls_;
};

std::vector<Part> with_unions_opened(const std::vector<Part>& parts) {
  std::vector<Part> plain;
  for (const Part& part : parts) {
    const std::vector<Part> inner_parts = parts_of(*part.shape);
    if (inner_parts.empty()) plain.push_back(part);
    for (const Part& inner : inner_parts) {
      plain.push_back({inner.shape, part.to_union_frame(inner.position), part.rotation * inner.rotation});
    }
  }
  return plain;
}

void move_origin(std::vector<Part>& parts, Vec3 origin) {
  for (Part& part : parts) part.position -= origin;
}

}  // namespace

Nearest Part::nearest(const Vec3& point) const {
  const Nearest own = shape->nearest(to_own_frame(point));
  return {own.distance, to_union_frame(own.point), rotation * own.normal,
          rotation * own.curvature * rotation.transpose()};
}

Bounds Part::bounds() const {
  const Bounds own = shape->bounds();
  const Vec3 centre = to_union_frame(own.center());
  const Vec3 half = 0.5 * rotation.cwiseAbs() * own.sizes();
  return {centre - half, centre + half};
}

std::shared_ptr<const Shape> make_union(const std::vector<Part>& parts) {
  std::vector<Part> plain = with_unions_opened(parts);
  move_origin(plain, plain.front().position);  // moments about a distant origin would lose digits
  const Moments moments = union_moments(plain);
  const MassProperties mass = moments.mass_properties(exposed_area(plain));
  move_origin(plain, moments.centroid());
  return std::make_shared<Union>(std::move(plain), mass);
}

std::vector<Part> parts_of(const Shape& shape) {
  const auto* whole = dynamic_cast<const Union*>(&shape);
  return whole != nullptr ? whole->parts() : std::vector<Part>();
}

}  // namespace meniscus
