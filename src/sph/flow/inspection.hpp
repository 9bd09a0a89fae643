#pragma once

#include <array>
#include <vector>

#include "gradients.hpp"
#include "motion.hpp"

// What the host learns of the particles without fetching them all.

namespace meniscus::sph {

struct Ranges {
  Extent extent;
  double top_squared_speed = 0.0;

  PORTABLE void operator+=(const Ranges& other) {
    extent += other.extent;
    top_squared_speed = greater(other.top_squared_speed, top_squared_speed);
  }
};

/// Of the position's components and the squared speed.
struct ParticleSums {
  std::array<FixedSum, 4> sums;

  PORTABLE void operator+=(const ParticleSums& other) {
    for (int k = 0; k < 4; ++k) sums[k] += other.sums[k];
  }
};

PORTABLE inline double squared_speed(const Particle& particle) {
  return particle.velocity.wide().dot(particle.velocity.wide());
}

/// Collective.
template <class Target>
Totals find_totals(const Neighbourhood<Target>& near) {
  const ParticleView particles = near.view().particles;
  const Ranges own = near.sum_chunks(Ranges{}, [=] PORTABLE(const ChunkOn<Target>& chunk, Ranges& part) {
    for (int i = chunk.first; i < chunk.last; ++i) {
      part += {{particles[i].position, particles[i].position}, squared_speed(particles[i])};
    }
  });
  const auto& [low, high] = own.extent;
  std::array most = {-low.x, -low.y, -low.z, high.x, high.y, high.z, own.top_squared_speed};
  near.territory().max(most);

  const double unit = most[6] > 0.0 ? most[6] : 1.0;  // of squared speeds, for the sum
  const ParticleSums all =
      near.sum_chunks(ParticleSums{}, [=] PORTABLE(const ChunkOn<Target>& chunk, ParticleSums& part) {
        for (int i = chunk.first; i < chunk.last; ++i) {
          for (int axis = 0; axis < 3; ++axis) part.sums[axis] += particles[i].position[axis];
          part.sums[3] += squared_speed(particles[i]) / unit;
        }
      });
  const std::vector<double> sums = joined_values(all.sums, near.territory());
  return {{{-most[0], -most[1], -most[2]}, {most[3], most[4], most[5]}},
          {sums[0], sums[1], sums[2]},
          most[6],
          unit * sums[3]};
}

/// Each particle that touches a piston stands for the area 2 |grad psi|. Collective.
template <class Target>
std::vector<double> find_piston_areas(const Neighbourhood<Target>& neighbourhood) {
  const Near<Target> near = neighbourhood.view();
  std::vector<std::int64_t> areas = neighbourhood.tally(
      fixed_width * near.solids.mouth_count, [=] PORTABLE(const ChunkOn<Target>& chunk, TallyOn<Target>& tally) {
        for (const Contact& contact : near.contacts(chunk)) {
          if (contact.nozzle >= 0) add_fixed(tally, contact.nozzle, 2.0 * contact.gradient.norm());
        }
      });
  return joined_values(areas, neighbourhood.territory());
}

template <class Target>
std::vector<Reading> read_box(const ParticlesOn<Target>& set, const Quad* pressure_gradients, Extent box) {
  const ParticleView particles = set.view();
  const Rectangle area = particles.columns_under(box) & particles.seen;
  return set.target().template collect<Reading>(
      column_count(area), [=] PORTABLE(const ChunkOn<Target>& chunk, BasketOn<Target, Reading>& found) {
        const Extent rounded = box.padded(1.0);  // the heights are in single precision
        for (int k = chunk.first; k < chunk.last; ++k) {
          const Column at = column_numbered(k, area);
          particles.for_each_between(particles.column(at[0], at[1]), rounded.low.z, rounded.high.z, [&](int slot) {
            if (!box.contains(particles[slot].position)) return;
            found.push_back({particles[slot], pressure_gradients[slot].vector, slot >= particles.count});
          });
        }
      });
}

}  // namespace meniscus::sph
