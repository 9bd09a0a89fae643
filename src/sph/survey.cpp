#include "survey.hpp"

#include <cmath>

#include "meniscus/parallel/fixed_sum.hpp"
#include "solids.hpp"

namespace meniscus::sph {
namespace {

/// Bounds on the position and the squared speed.
struct Ranges {
  using Values = Eigen::Matrix<double, 4, 1>;

  Values low = Values::Constant(HUGE_VAL);
  Values high = Values::Constant(-HUGE_VAL);

  void operator+=(const Ranges& other) {
    low = low.cwiseMin(other.low);
    high = high.cwiseMax(other.high);
  }
};

double squared_speed(const Particle& particle) { return particle.velocity.cast<double>().squaredNorm(); }

Ranges find_ranges(const ParticleSet& particles) {
  Ranges ranges = sum_chunks(particles.processor(), particles.count(), Ranges{}, [&](const Chunk& chunk, Ranges& part) {
    for (int i = chunk.first; i < chunk.last; ++i) {
      const Vec3& x = particles[i].position;
      const Ranges::Values values(x.x(), x.y(), x.z(), squared_speed(particles[i]));
      part += {values, values};
    }
  });
  particles.ranks().min_each({ranges.low.data(), 4});
  particles.ranks().max_each({ranges.high.data(), 4});
  return ranges;
}

}  // namespace

Survey survey(const ParticleSet& particles, const Case& setup) {
  const auto count = static_cast<double>(particles.count_over_ranks());
  if (count == 0.0) return {};
  const Domain& domain = setup.domain;
  const Ranges ranges = find_ranges(particles);
  const double unit = ranges.high[3] > 0.0 ? ranges.high[3] : 1.0;  // of squared speeds, for the sum
  FixedSums sums =
      sum_chunks(particles.processor(), particles.count(), FixedSums(4), [&](const Chunk& chunk, FixedSums& part) {
        for (int i = chunk.first; i < chunk.last; ++i) {
          for (int axis = 0; axis < 3; ++axis) part[axis] += particles[i].position[axis];
          part[3] += squared_speed(particles[i]) / unit;
        }
      });
  sums.join(particles.ranks());

  const Vec3 half = Vec3::Constant(0.5);
  const Bounds extent = {in_tank(domain, ranges.low.head<3>() - half), in_tank(domain, ranges.high.head<3>() + half)};
  return {.volume = count * cube(domain.spacing),
          .kinetic_energy = 0.5 * setup.liquid.density * cube(domain.spacing) * unit * sums[3].value(),
          .max_speed = std::sqrt(ranges.high[3]),
          .centre = in_tank(domain, Vec3(sums[0].value(), sums[1].value(), sums[2].value()) / count),
          .extent = extent,
          .head = setup.gravity.bounds().dot(extent.sizes())};
}

}  // namespace meniscus::sph
