#include "solid_surfaces.hpp"

#include <utility>

#include "conversions.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/particles/particle_view.hpp"
#include "meniscus/sph/layer_making.hpp"

namespace meniscus::sph {
namespace {

class ExactSurface : public SolidSurface {
 public:
  ExactSurface(double spacing, int threads) : spacing_(spacing), threads_(threads) {}

  Standoff nearest(const Double3& point) const override {
    const Nearest place = nearest_in_metres(point);
    return {static_cast<float>(place.distance / spacing_), plain(place.normal).narrow()};
  }

  std::vector<Standoff> nearest(const std::vector<Double3>& points) const override {
    std::vector<Standoff> places(points.size());
#pragma omp parallel for num_threads(threads_) schedule(dynamic, 64) if (points.size() > 128)
    for (std::size_t k = 0; k < points.size(); ++k) places[k] = nearest(points[k]);
    return places;
  }

 protected:
  virtual Nearest nearest_in_metres(const Double3& point) const = 0;
  /// From a distance in m that was cut off at `reach` spacings, which rounding must not bring any nearer.
  double within(double reach, double distance) const {
    return distance < reach * spacing_ ? distance / spacing_ : reach;
  }

  double spacing_;

 private:
  int threads_;
};

class ShapeSurface : public ExactSurface {
 public:
  ShapeSurface(std::shared_ptr<const Shape> shape, double spacing, int threads)
      : ExactSurface(spacing, threads), shape_(std::move(shape)), bounds_(shape_->bounds()) {}

  Extent extent() const override { return {plain(bounds_.min() / spacing_), plain(bounds_.max() / spacing_)}; }
  double distance(const Double3& point, double reach) const override {
    const Vec3 local = spacing_ * eigen(point);
    if (bounds_.squaredExteriorDistance(local) > square(reach * spacing_)) return reach;
    return within(reach, shape_->distance(local, reach * spacing_));
  }
  BoundaryLayer layer(const Rectangle&) const override { return make_layer(*shape_, spacing_); }

 private:
  Nearest nearest_in_metres(const Double3& point) const override { return shape_->nearest(spacing_ * eigen(point)); }

  std::shared_ptr<const Shape> shape_;
  Bounds bounds_;
};

class GroundSurface : public ExactSurface {
 public:
  GroundSurface(const Domain& domain, int threads) : ExactSurface(domain.spacing, threads), domain_(domain) {}

  Extent extent() const override {
    Bounds box = domain_.bounds();
    box.max().z() = domain_.terrain->highest();
    return in_spacings(domain_, box);
  }
  double distance(const Double3& point, double reach) const override {
    return within(reach, domain_.terrain->distance(in_tank(domain_, point), reach * spacing_));
  }

  BoundaryLayer layer(const Rectangle& columns) const override {
    constexpr int samples = 3;  // in a spacing
    const auto surface = [&](int i, int j) {
      const Vec3 place = Vec3(i, j, 0.0) / samples;
      const Vec3 point = in_tank(domain_, place);
      return Vec3(place.x(), place.y(), (domain_.terrain->height(point.x(), point.y()) - point.z()) / spacing_);
    };
    const auto triangles = [&](const TriangleVisitor& visit) {
      constexpr int in_column = samples * column_width;
      for (int i = in_column * columns.begin[0]; i < in_column * columns.end[0]; ++i) {
        for (int j = in_column * columns.begin[1]; j < in_column * columns.end[1]; ++j) {
          const Vec3 corner = surface(i, j);
          const Vec3 opposite = surface(i + 1, j + 1);
          visit(corner, surface(i + 1, j), opposite);
          visit(corner, opposite, surface(i, j + 1));
        }
      }
    };
    return make_layer(triangles, [&](const Vec3& position) {
      const Nearest place = nearest_in_metres(plain(position));
      return Nearest{place.distance / spacing_, Vec3::Zero(), place.normal};
    });
  }

 private:
  Nearest nearest_in_metres(const Double3& point) const override {
    return domain_.terrain->nearest(in_tank(domain_, point));
  }

  const Domain& domain_;
};

}  // namespace

std::shared_ptr<const SolidSurface> surface_of_shape(std::shared_ptr<const Shape> shape, double spacing, int threads) {
  return std::make_shared<ShapeSurface>(std::move(shape), spacing, threads);
}

std::shared_ptr<const SolidSurface> surface_of_ground(const Domain& domain, int threads) {
  return std::make_shared<GroundSurface>(domain, threads);
}

}  // namespace meniscus::sph
