#pragma once

#include "neighbourhood.hpp"

namespace meniscus::sph {

/// The gradients of the pressure and the velocity that the particles carry, in Pa and m/s for a spacing, as a kernel
/// sees them. They go by slot, with the ghosts.
struct Slopes {
  Quad* velocities;          ///< u, with the exposure of the last step
  Quad* pressure_gradients;  ///< gamma, with the enclosure theta
  Quad* strain_rates;        ///< abridged, with the greatest speed past a neighbour
  Quad* corrections;         ///< the abridged L - I, with the exposure kappa
};

template <class Target>
PORTABLE Differences<RealOn<Target>> differences(const Near<Target>& near, const Quad* velocities,
                                                 GroupOn<Target> group) {
  const Quad* sites = near.particles.sites;
  const auto own = group.load(sites);
  const Real3On<Target> own_velocity = group.load(velocities).vector;
  Differences<RealOn<Target>> sums;
  for (const auto& row : near.rows(group)) {
    const auto other = row.gather(sites);
    const auto moving = row.gather(velocities);
    const Real3On<Target> x = site::offset(own.vector, other.vector);
    sums.add(x, lanes::sqrt(x.dot(x)), other.scalar - own.scalar, own_velocity - moving.vector, moving.scalar);
  }
  return sums;
}

/// Inside the liquid the gradient is that of a fit, which is exact for a linear pressure:
///   g' = (M + B_n)^-1 (sum (p_j - p_i) grad W + B_n g).
/// At the surface it is G p + h, which sees the ambient pressure in the missing neighbours, with
///   h = B_n g + theta B_t g'.
template <class Target>
PORTABLE void find_slopes(const Near<Target>& near, const ChunkOn<Target>& chunk, const ChunkTensors<Target>& moments,
                          const Slopes& slopes) {
  using Real = RealOn<Target>;
  const Quad* sites = near.particles.sites;
  ChunkTensors<Target> normal_moments;
  ChunkTensors<Target> tangential_moments;
  PerChunk<Target, Quad> weights;
  for (const Contact& contact : near.contacts(chunk)) {
    if (!contact.feels_pressure()) continue;
    const int place = chunk.place_of(contact.slot);
    normal_moments.add(place, contact.normal_moment);
    tangential_moments.add(place, contact.tangential_moment);
    weights[place].vector += near.solids.weight_on(contact, sites[contact.slot].scalar);
  }
  chunk.for_each_group([&](GroupOn<Target> group) {
    const GroupOn<Target> place = chunk.place_of(group);
    const Differences<Real> sums = differences(near, slopes.velocities, group);
    const auto [imbalance, theta] = group.load(near.imbalances);
    const Real pressure = group.load(sites).scalar;
    const Symmetric3<Real> moment = moments.load(place);
    const Symmetric3<Real> with_normal = moment + normal_moments.load(place);
    const Symmetric3<Real> tangential = tangential_moments.load(place);

    const Vector3<Real> rise = sums.pressure + place.load(weights.data()).vector;
    const Vector3<Real> fitted = theta * inverse_moment(with_normal).times(rise);
    const Vector3<Real> exposed = rise + 2.0F * pressure * imbalance + tangential.times(fitted);
    group.store({fitted + (1.0F - theta) * exposed, theta}, slopes.pressure_gradients);
    group.store({lanes::abridged(sums.strain_rate(inverse_moment(moment))), lanes::sqrt(sums.squared_spread)},
                slopes.strain_rates);
    group.store(
        {lanes::abridged(gradient_correction(theta, with_normal + tangential)), greater(1.0F - theta, sums.exposure)},
        slopes.corrections);
  });
}

/// Holds the `Slopes`.
template <class Target>
class Gradients {
 public:
  /// Finds them together with a neighbourhood that has just been reset, while its pairs are in the cache. Collective.
  void find_with(const Neighbourhood<Target>& neighbourhood) {
    const ParticlesOn<Target>& set = neighbourhood.set();
    const Near<Target> near = neighbourhood.view();
    const Slopes slopes = {neighbourhood.room(velocities_), neighbourhood.room(pressure_gradients_),
                           neighbourhood.room(strain_rates_), neighbourhood.room(corrections_)};
    set.target().for_each(set.slots(), [=] PORTABLE(int i) {
      slopes.velocities[i] = {{near.particles[i].velocity, near.particles[i].exposure}};
    });
    neighbourhood.for_each_chunk([=] PORTABLE(const ChunkOn<Target>& chunk) {
      ChunkTensors<Target> moments;
      near.find(chunk, moments);
      find_slopes(near, chunk, moments, slopes);
    });
    for (Quad* field : {slopes.pressure_gradients, slopes.strain_rates, slopes.corrections}) set.share(field);
    view_ = slopes;
  }

  const Slopes& view() const { return view_; }

 private:
  ArrayOn<Target, Quad> velocities_;
  ArrayOn<Target, Quad> pressure_gradients_;
  ArrayOn<Target, Quad> strain_rates_;
  ArrayOn<Target, Quad> corrections_;
  Slopes view_ = {};
};

}  // namespace meniscus::sph
