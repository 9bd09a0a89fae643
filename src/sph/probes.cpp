#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "conversions.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/parallel/fixed_sum.hpp"
#include "meniscus/sph/kernel.hpp"
#include "results.hpp"

namespace meniscus::sph {
namespace {

/// In spacings. The pressures of single particles scatter, so a probe takes their mean this far around it.
constexpr double mean_reach = 3.0;

/// The bodies near a probe, as they shape what it reads. Places and distances are in spacings.
class Surroundings {
 public:
  Surroundings(const std::vector<RigidBody>& bodies, const Domain& domain) : bodies_(bodies), domain_(domain) {}

  /// Whether a thin solid stands between a probe and a particle: they lie on faces that look apart.
  bool part(const Vec3& probe, const Vec3& particle) const {
    return std::ranges::any_of(bodies_, [&](const RigidBody& body) {
      const std::optional<Nearest> face = face_near(body, probe);
      if (!face || face->distance < -on_the_face || (particle - probe).dot(face->normal) > -face->distance)
        return false;
      const std::optional<Nearest> other = face_near(body, particle);
      return other && other->normal.dot(face->normal) < -0.5;
    });
  }

  /// A particle, and its mirror images in the upright faces of the bodies that it is near.
  std::vector<Vec3> with_images(const Vec3& particle) const {
    std::vector<Vec3> places = {particle};
    for (const RigidBody& body : bodies_) {
      const std::optional<Nearest> face = face_near(body, particle);
      if (!face || std::abs(face->normal.z()) > 0.9) continue;
      // The image is level with the particle, so that it tells the same height.
      const Vec3 level = {face->normal.x(), face->normal.y(), 0.0};
      places.emplace_back(particle - 2.0 * face->distance / level.squaredNorm() * level);
    }
    return places;
  }

 private:
  static constexpr double on_the_face = 0.05;

  std::optional<Nearest> face_near(const RigidBody& body, const Vec3& place) const {
    const Vec3 point = in_tank(domain_, place);
    const double reach = mean_reach * domain_.spacing;
    if (body.distance(point, reach) >= reach) return std::nullopt;
    Nearest face = body.nearest(point);
    face.distance /= domain_.spacing;
    return face;
  }

  const std::vector<RigidBody>& bodies_;
  const Domain& domain_;
};

/// The particles within reach of a vertical line, with their images in the bodies and the walls, from the point where
/// it has z = 0. Without the images, a line on a solid's face would never find more than half the liquid's density.
std::vector<Vec3> offsets_from_line(const Flow& flow, const Vec3& foot, const Index3& cells,
                                    const Surroundings& bodies) {
  std::vector<Reading> around =
      flow.read(Extent{plain(foot), {foot.x(), foot.y(), 1.0 * cells[2]}}.padded(spline::reach));
  std::ranges::sort(around, {}, [](const Reading& reading) { return reading.particle.id; });
  std::vector<Vec3> offsets;
  for (const Reading& reading : around) {
    const Vec3 particle = eigen(reading.particle.position);
    if ((particle - foot).head<2>().norm() >= spline::reach) continue;
    if (bodies.part({foot.x(), foot.y(), particle.z()}, particle)) continue;
    for (const Vec3& at : bodies.with_images(particle)) {
      for (const double x : {at.x(), -at.x(), 2.0 * cells[0] - at.x()}) {
        for (const double y : {at.y(), -at.y(), 2.0 * cells[1] - at.y()}) {
          const Vec3 offset = Vec3(x, y, at.z()) - foot;
          if (offset.head<2>().squaredNorm() < square(spline::reach)) offsets.push_back(offset);
        }
      }
    }
  }
  return offsets;
}

/// The highest point of the line at which sum W reaches a half, in spacings; or minus infinity.
double surface_height(const std::vector<Vec3>& offsets) {
  const auto excess = [&](double z) {
    double sum = -0.5;
    for (const Vec3& offset : offsets) sum += spline::value((offset - z * Vec3::UnitZ()).norm());
    return sum;
  };
  constexpr double stride = 0.25;
  const Bounds span = bounds_of(offsets);
  if (span.isEmpty()) return -HUGE_VAL;
  double above = -0.5;
  for (double z = span.max().z() + spline::reach; z > span.min().z() - stride; z -= stride) {
    const double here = excess(z);
    if (here >= 0.0) return z + stride * here / (here - above);
    above = here;
  }
  return -HUGE_VAL;
}

double read_height(const Vec3& place, const Observed& now, const Surroundings& bodies) {
  const Domain& domain = now.setup.domain;
  const Vec3 foot = {place.x(), place.y(), 0.0};
  const bool is_mine = now.territory.owns(plain(foot));
  const double top = is_mine ? surface_height(offsets_from_line(now.flow, foot, domain.cells, bodies)) : -HUGE_VAL;
  const Vec3 point = in_tank(domain, foot);
  const double floor = domain.terrain ? domain.terrain->height(point.x(), point.y()) : point.z();
  return std::max(point.z() + domain.spacing * now.territory.ranks().max(top), floor);
}

/// Calls visit(reading, offset) for this rank's particles that a probe sees within `reach`.
template <class Visit>
void for_each_seen(const Vec3& place, double reach, const Flow& flow, const Surroundings& bodies, const Visit& visit) {
  for (const Reading& reading : flow.read(Extent{plain(place), plain(place)}.padded(reach))) {
    const Vec3 position = eigen(reading.particle.position);
    if (reading.is_ghost || (position - place).norm() >= reach || bodies.part(place, position)) continue;
    visit(reading, position - place);
  }
}

double read_pressure(const Vec3& place, const Observed& now, const Surroundings& bodies) {
  constexpr double least_weight = 1.0;  // the bulk gives 12.5, and the corner of a tank 1.6
  constexpr double unit = 1e6;          // Pa, which suits the sums
  FixedSums sums(3);
  for_each_seen(place, mean_reach, now.flow, bodies, [&](const Reading& reading, const Vec3& offset) {
    const double weight = square(square(1.0 - offset.squaredNorm() / square(mean_reach)));
    const Vec3 gradient = eigen(reading.pressure_gradient.wide());
    sums[0] += weight;
    sums[1] += weight * (reading.particle.pressure - gradient.dot(offset)) / unit;
    sums[2] += weight * reading.particle.cohesive_pressure / unit;
  });
  sums.join(now.territory.ranks());
  if (sums[0].value() <= least_weight) return 0.0;
  return unit * (std::max(sums[1].value(), 0.0) - sums[2].value()) / sums[0].value();
}

double read_velocity(const Vec3& place, int axis, const Observed& now, const Surroundings& bodies) {
  constexpr double least_weight = 0.05;  // the bulk gives 1, and the corner of a tank 0.125
  FixedSums sums(2);
  for_each_seen(place, spline::reach, now.flow, bodies, [&](const Reading& reading, const Vec3& offset) {
    sums[0] += spline::value(offset.norm());
    sums[1] += spline::value(offset.norm()) * reading.particle.velocity[axis];
  });
  sums.join(now.territory.ranks());
  return sums[0].value() > least_weight ? sums[1].value() / sums[0].value() : 0.0;
}

/// The least area of the liquid in the planes across an axis, from one coordinate on for some length. Each particle
/// and its images in the tank's sides are spread over the planes as the cubic B-spline, which is 2 pi / 3 times W.
double read_neck(double from, double length, int axis, const Observed& now) {
  const Domain& domain = now.setup.domain;
  const int gaps = static_cast<int>(std::ceil(2.0 * length));
  const double gap = gaps > 0 ? length / gaps : 1.0;
  FixedSums areas(gaps + 1);
  Extent slab = in_spacings(domain, domain.bounds());
  slab.low[axis] = from;
  slab.high[axis] = from + length;
  for (const auto& [particle, gradient, is_ghost] : now.flow.read(slab.padded(spline::reach))) {
    if (is_ghost) continue;
    const double own = particle.position[axis];
    for (const double x : {own - from, -own - from, 2.0 * domain.cells[axis] - own - from}) {
      const auto first = static_cast<int>(std::clamp(std::ceil((x - spline::reach) / gap), 0.0, gaps + 1.0));
      for (int k = first; k <= gaps && k * gap < x + spline::reach; ++k) {
        areas[k] += 2.0 * pi / 3.0 * spline::value(std::abs(x - k * gap));
      }
    }
  }
  areas.join(now.territory.ranks());
  double least = HUGE_VAL;
  for (int k = 0; k <= gaps; ++k) least = std::min(least, areas[k].value());
  return square(domain.spacing) * least;
}

}  // namespace

double read_probe(const Probe& probe, const Observed& now) {
  const Domain& domain = now.setup.domain;
  const Surroundings bodies(now.state.bodies, domain);
  const Vec3 place = (probe.position - domain.origin) / domain.spacing;
  switch (probe.kind) {
    case Probe::Kind::height: return read_height(place, now, bodies);
    case Probe::Kind::pressure: return read_pressure(place, now, bodies);
    case Probe::Kind::velocity_x: return read_velocity(place, 0, now, bodies);
    case Probe::Kind::velocity_y: return read_velocity(place, 1, now, bodies);
    case Probe::Kind::velocity_z: return read_velocity(place, 2, now, bodies);
    case Probe::Kind::section: return read_neck(place[probe.axis], 0.0, probe.axis, now);
    case Probe::Kind::neck:
      return read_neck(place[probe.axis], (probe.end - probe.position)[probe.axis] / domain.spacing, probe.axis, now);
    case Probe::Kind::discharge: break;
  }
  throw std::logic_error("sph has no such probe");
}

}  // namespace meniscus::sph
