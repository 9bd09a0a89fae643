#include <algorithm>
#include <cmath>

#include "kernel.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/parallel/fixed_sum.hpp"
#include "results.hpp"

namespace meniscus::sph {
namespace {

/// Calls visit(slot) for the particles in the columns that lie within `reach` of a place.
template <class Visit>
void for_each_around(const ParticleSet& particles, const Vec3& place, double reach, const Visit& visit) {
  const Column low = particles.column_of(place - Vec3::Constant(reach));
  const Column high = particles.column_of(place + Vec3::Constant(reach));
  for (int i = low[0]; i <= high[0]; ++i) {
    for (int j = low[1]; j <= high[1]; ++j) {
      for (int slot = particles.column(i, j).first; slot < particles.column(i, j).last; ++slot) visit(slot);
    }
  }
}

/// The particles within reach of a vertical line, with their images in the walls, from the point where it has z = 0.
std::vector<Vec3> offsets_from_line(const ParticleSet& particles, const Vec3& foot, const Index3& cells) {
  std::vector<Vec3> offsets;
  for_each_around(particles, foot, spline::reach, [&](int slot) {
    const Vec3& at = particles[slot].position;
    for (const double x : {at.x(), -at.x(), 2.0 * cells[0] - at.x()}) {
      for (const double y : {at.y(), -at.y(), 2.0 * cells[1] - at.y()}) {
        const Vec3 offset = Vec3(x, y, at.z()) - foot;
        if (offset.head<2>().squaredNorm() < square(spline::reach)) offsets.push_back(offset);
      }
    }
  });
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

double read_height(const Vec3& place, const ParticleSet& particles, const Domain& domain) {
  const Vec3 foot = {place.x(), place.y(), 0.0};
  const bool is_mine = particles.partition().owner(particles.column_of(foot)) == particles.ranks().rank();
  const double top = is_mine ? surface_height(offsets_from_line(particles, foot, domain.cells)) : -HUGE_VAL;
  const Vec3 point = in_tank(domain, foot);
  const double floor = domain.terrain ? domain.terrain->height(point.x(), point.y()) : point.z();
  return std::max(point.z() + domain.spacing * particles.ranks().max(top), floor);
}

// The pressures of single particles scatter, so this is a mean over three spacings.
double read_pressure(const Vec3& place, const ParticleSet& particles) {
  constexpr double reach = 3.0;
  constexpr double least_weight = 1.0;  // the bulk gives 12.5, and the corner of a tank 1.6
  FixedSums sums(2);
  for_each_around(particles, place, reach, [&](int slot) {
    const double t = 1.0 - (particles[slot].position - place).squaredNorm() / square(reach);
    if (t <= 0.0 || slot >= particles.count()) return;
    sums[0] += square(square(t));
    sums[1] += square(square(t)) * 1e-6 * gauge_pressure(particles[slot]);
  });
  sums.join(particles.ranks());
  return sums[0].value() > least_weight ? 1e6 * sums[1].value() / sums[0].value() : 0.0;
}

}  // namespace

double read_probe(const Probe& probe, const ParticleSet& particles, const Case& setup) {
  const Vec3 place = (probe.position - setup.domain.origin) / setup.domain.spacing;
  return probe.kind == Probe::Kind::height ? read_height(place, particles, setup.domain)
                                           : read_pressure(place, particles);
}

}  // namespace meniscus::sph
