#pragma once

#include <vector>

#include "gradients.hpp"
#include "momentum.hpp"
#include "surface_loads.hpp"

namespace meniscus::sph {

/// The force of the pressure that the particles carry from the last step.
///
/// Within 4.5 spacings of the free surface pairs push each other equally, and the missing neighbours are the ambient
/// pressure. But a uniform pressure then holds every particle in its cage, like a paste. So deeper down a particle
/// feels the fitted gradient alone:
///   a = -kappa [sum (p_i L_j + p_j L_i) grad W + L_i (2 p_i grad psi + h)] - (1 - kappa) gamma.
template <class Target>
class CarriedPressure {
 public:
  using Real = RealOn<Target>;
  using Chunk = ChunkOn<Target>;
  using Group = GroupOn<Target>;

  CarriedPressure(const Neighbourhood<Target>& near, const Gradients<Target>& gradients)
      : near_(near), gradients_(gradients) {}

  /// Smooths the pressure, and adds a step's worth of its force to the motion. Collective.
  void apply(const Units& units, const Momentum<Target>& momentum, Motion<Target>& motion) {
    const Pass pass = {near_.view(), gradients_.view(), near_.room(smoothed_), near_.room(impulses_),
                       static_cast<float>(1.0 / units.pressure())};
    Quad* moves = motion.liquid.data();
    near_.for_each_chunk(
        [=] PORTABLE(const Chunk& chunk) { chunk.for_each_group([&](Group group) { pass.smooth(group); }); });
    near_.set().share(pass.smoothed);
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      pass.find_impulses(chunk);
      pass.pass_on_nozzles(chunk, moves);
    });
    std::vector<Six> on_bodies =
        surface_loads(near_, {pass.smoothed, pass.slopes.pressure_gradients, units.pressure()});
    momentum.balance(pass.impulses, on_bodies, motion.bodies);
    near_.for_each([=] PORTABLE(int i) { moves[i].vector += pass.impulses[i].vector; });
    for (std::size_t b = 0; b < on_bodies.size(); ++b) motion.bodies[b].receive(on_bodies[b]);
  }

  /// By slot, in Pa, as `apply` left it.
  const float* smoothed() const { return smoothed_.data(); }

  /// What its kernels hold and do.
  struct Pass {
    Near<Target> near;
    Slopes slopes;
    float* smoothed;
    Quad* impulses;
    float scale;  ///< from Pa to the step's units

    PORTABLE void smooth(Group group) const {
      const Quad* sites = near.particles.sites;
      const auto own = group.load(sites);
      const Vector3<Real> own_slope = group.load(slopes.pressure_gradients).vector;
      Real change = {};
      for (const auto& row : near.rows(group)) {
        row.fetch_ahead();
        const auto other = row.gather(sites);
        const Vector3<Real> x = site::offset(own.vector, other.vector);
        change += pressure_smoothing(x, lanes::sqrt(x.dot(x)), other.scalar - own.scalar,
                                     own_slope + row.gather(slopes.pressure_gradients).vector);
      }
      group.store(lanes::positive_part(own.scalar + change), smoothed);
    }

    PORTABLE Vector3<Real> pair_gradient(Group group) const {
      const Real own = group.load(smoothed);
      const Symmetric3<Real> own_correction = lanes::unabridged(group.load(slopes.corrections).vector);
      Vector3<Real> sum;
      for (const auto& row : near.rows(group)) {
        row.fetch_ahead();
        sum += corrected_push(packed_gradient::load(row), own, row.gather(smoothed), own_correction,
                              lanes::unabridged(row.gather(slopes.corrections).vector));
      }
      return packed_gradient::unit * sum;
    }

    /// 2 p grad psi + B_n g.
    PORTABLE Float3 solid_gradient(const Contact& contact) const {
      const float pressure = smoothed[contact.slot];
      return 2.0F * pressure * contact.gradient + near.solids.weight_on(contact, pressure);
    }

    PORTABLE void find_impulses(const Chunk& chunk) const {
      PerChunk<Target, Quad> by_solids;
      for (const Contact& contact : near.contacts(chunk)) {
        if (!contact.feels_pressure()) continue;
        const Quad& slope = slopes.pressure_gradients[contact.slot];
        const Float3 along = slope.scalar * contact.tangential_moment.times(slope.vector);
        by_solids[chunk.place_of(contact.slot)].vector += solid_gradient(contact) + along;
      }
      chunk.for_each_group([&](Group group) {
        const auto [correction, exposure] = group.load(slopes.corrections);
        Vector3<Real> gradient = (1.0F - exposure) * group.load(slopes.pressure_gradients).vector;
        if (lanes::any(exposure > 0.0F)) {
          const Vector3<Real> solids = chunk.place_of(group).load(by_solids.data()).vector;
          gradient += exposure * (pair_gradient(group) + solids + lanes::unabridged(correction).times(solids));
        }
        group.store({-scale * gradient}, impulses);
      });
    }

    // A nozzle's push is kept out of the balance of momentum, which then still tells the force of its jet on a body.
    PORTABLE void pass_on_nozzles(const Chunk& chunk, Quad* moves) const {
      for (const Contact& contact : near.contacts(chunk)) {
        if (!contact.is_with_fixture()) continue;
        const Float3 push = -scale * solid_gradient(contact);
        moves[contact.slot].vector += push;
        impulses[contact.slot].vector -= push;
      }
    }
  };

 private:
  const Neighbourhood<Target>& near_;
  const Gradients<Target>& gradients_;
  ArrayOn<Target, float> smoothed_;
  ArrayOn<Target, Quad> impulses_;
};

}  // namespace meniscus::sph
