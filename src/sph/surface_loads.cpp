#include "surface_loads.hpp"

#include <algorithm>

#include "meniscus/geometry/terrain.hpp"
#include "meniscus/parallel/fixed_sum.hpp"

namespace meniscus::sph {
namespace {

// Along the normal the gradient is known: it is the liquid's weight, as the body feels it.
double pressure_on_patch(const Vec3& place, const Vec3& normal, const Vec3& felt_weight, const ParticleSet& particles,
                         const PressureField& field) {
  double weight = 0.0;
  double enclosed = 0.0;
  double sum = 0.0;
  particles.for_each_within(place, spline::reach, [&](int slot, const Vec3& offset) {
    if (offset.dot(normal) <= 0.0) return;
    const double w = spline::value(offset.norm());
    weight += w;
    enclosed += w * field.gradients.pressure_gradients()[slot].w;
    Vec3 gradient = vector_of(field.gradients.pressure_gradients()[slot]).cast<double>();
    gradient += (felt_weight - gradient).dot(normal) * normal;
    sum += w * (field.pressures[slot] - gradient.dot(offset));
  });
  if (sum <= 0.0) return 0.0;
  // A wet face has the weight 0.5. With less it is partly dry, unless it lies in a corner, which may leave it 0.125.
  const double least_weight = 0.5 - 0.4 * enclosed / weight;
  return sum / (field.unit * std::max(weight, least_weight));
}

/// The share of a patch that liquid can reach: not what sticks out of the tank, or lies in another solid.
class Openness {
 public:
  Openness(const Domain& domain, const std::vector<RigidBody>& bodies, const RigidBody& body)
      : domain_(domain), width_(BoundaryLayer::pitch * domain.spacing) {
    const Bounds extent = body.bounds(0.0);
    // A side that the body only touches cuts no patch.
    for (const SolidId side : tank_sides) {
      const Vec3& farthest = side.is_upper() ? extent.max() : extent.min();
      if (depth_in_tank(side, farthest) < -0.5 * width_) cutting_sides_.push_back(side);
    }
    for (const RigidBody& other : bodies) {
      if (&other != &body && other.bounds(0.0).intersects(extent)) others_.push_back(&other);
    }
  }

  double within_tank(const Vec3& point) const {
    double share = 1.0;
    for (const SolidId side : cutting_sides_) share *= std::clamp(0.5 + depth_in_tank(side, point) / width_, 0.0, 1.0);
    return share;
  }

  bool is_buried(const Vec3& point) const {
    const auto holds = [&](const auto* solid) { return solid->distance(point, width_) < 0.0; };
    return std::ranges::any_of(others_, holds) ||
           (domain_.terrain && point.z() < domain_.terrain->height(point.x(), point.y()));
  }

 private:
  double depth_in_tank(SolidId side, const Vec3& point) const {
    return (point[side.axis()] - side.coordinate(domain_.bounds())) * side.inward()[side.axis()];
  }

  const Domain& domain_;
  double width_;
  std::vector<SolidId> cutting_sides_;
  std::vector<const RigidBody*> others_;
};

}  // namespace

// The rank that owns a patch's column sees all the particles that reach it.
std::vector<Vec6> surface_loads(const Domain& domain, const std::vector<RigidBody>& bodies, const Neighbourhood& near,
                                const PressureField& field) {
  const ParticleSet& particles = near.particles();
  FixedSums sums(6 * bodies.size());
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    const std::vector<BoundaryLayer::Point>& patches = near.solids().layer_of(bodies[b]).points();
    const Mat3 rotation = bodies[b].rotation.toRotationMatrix();
    const Vec3 centre = (bodies[b].position - domain.origin) / domain.spacing;
    const Openness openness(domain, bodies, bodies[b]);
    const auto add_patch = [&](const BoundaryLayer::Point& patch, FixedSums& wrench) {
      const Vec3 arm = rotation * patch.centre;
      const Vec3 point = in_tank(domain, centre + arm);
      const double area = patch.area * openness.within_tank(point);
      if (area == 0.0 || !particles.owns(centre + arm)) return;
      const Vec3 normal = rotation * patch.normal;
      const double pressure = pressure_on_patch(
          centre + arm, normal, field.gradients.weight_beside(static_cast<int>(b), arm), particles, field);
      if (pressure == 0.0 || openness.is_buried(point)) return;
      const Vec6 load = -area * pressure * stacked(normal, arm.cross(normal));
      for (int k = 0; k < 6; ++k) wrench[k] += load[k];
    };
    const FixedSums wrench = sum_chunks(particles.processor(), static_cast<int>(patches.size()), FixedSums(6),
                                        [&](const Chunk& chunk, FixedSums& part) {
                                          for (int k = chunk.first; k < chunk.last; ++k) add_patch(patches[k], part);
                                        });
    for (int k = 0; k < 6; ++k) sums[6 * b + k] = wrench[k];
  }
  sums.join(particles.ranks());
  std::vector<Vec6> loads(bodies.size());
  for (std::size_t k = 0; k < 6 * bodies.size(); ++k) loads[k / 6][static_cast<int>(k % 6)] = sums[k].value();
  return loads;
}

}  // namespace meniscus::sph
