#include "carried_pressure.hpp"

#include <array>

#include "surface_loads.hpp"

namespace meniscus::sph {

void CarriedPressure::apply(const std::vector<RigidBody>& bodies, const Units& units, const Momentum& momentum,
                            Motion& motion) {
  const ParticleSet& particles = near_.particles();
  fit(smoothed_, particles.slots());
  fit(impulses_, particles.slots());
  near_.for_each_chunk([&](const Chunk& chunk) { near_.for_each_group(chunk, [&](int first) { smooth(first); }); });
  particles.share(smoothed_);
  near_.for_each_chunk([&, scale = static_cast<float>(1.0 / units.pressure())](const Chunk& chunk) {
    find_impulses(chunk, scale);
    pass_on_nozzles(chunk, scale, motion);
  });
  std::vector<Vec6> on_bodies =
      surface_loads(setup_.domain, bodies, near_, {smoothed_.data(), gradients_, units.pressure()});
  momentum.balance(impulses_, on_bodies, motion.bodies);
  particles.for_each([&](int i) { add(motion.liquid[i], vector_of(impulses_[i])); });
  for (std::size_t b = 0; b < on_bodies.size(); ++b) motion.bodies[b].receive(on_bodies[b]);
}

void CarriedPressure::smooth(int first) {
  const Quad* sites = near_.particles().sites();
  const Quad* slopes = gradients_.pressure_gradients();
  const lanes::Quads own = lanes::load_quads(sites + first);
  const Real3 own_slope = lanes::load_quads(slopes + first).vector;
  Real change = {};
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    const lanes::Quads other = lanes::gather(sites, row.neighbours);
    const Real3 x = offset_between(own.vector, other.vector);
    change += pressure_smoothing(x, lanes::sqrt(x.dot(x)), other.scalar - own.scalar,
                                 own_slope + lanes::gather(slopes, row.neighbours).vector);
  }
  lanes::store(lanes::positive_part(own.scalar + change), &smoothed_[first]);
}

Real3 CarriedPressure::pair_gradient(int first) const {
  const Quad* corrections = gradients_.corrections();
  const Real own = lanes::load<Real>(&smoothed_[first]);
  const Tensor own_correction = lanes::unabridged(lanes::load_quads(corrections + first).vector);
  Real3 sum;
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    sum += corrected_push(packed_gradient::load(row), own, lanes::gather(smoothed_.data(), row.neighbours),
                          own_correction, lanes::unabridged(lanes::gather(corrections, row.neighbours).vector));
  }
  return packed_gradient::unit * sum;
}

void CarriedPressure::find_impulses(const Chunk& chunk, float scale) {
  const Quad* slopes = gradients_.pressure_gradients();
  std::array<Quad, Chunk::capacity> by_solids;
  for (const Contact& contact : near_.contacts(chunk)) {
    if (!contact.feels_pressure()) continue;
    const int i = contact.slot;
    const Vec3f along = near_.imbalances()[i].w * (contact.tangential_moment * vector_of(slopes[i]));
    add(by_solids[i - chunk.first],
        2.0F * smoothed_[i] * contact.gradient + gradients_.weight_on(contact, smoothed_[i]) + along);
  }
  near_.for_each_group(chunk, [&](int first) {
    const auto [correction, exposure] = lanes::load_quads(gradients_.corrections() + first);
    Real3 gradient = (1.0F - exposure) * lanes::load_quads(slopes + first).vector;
    if (lanes::Selection(exposure > 0.0F).count() > 0) {
      const Real3 solids = lanes::load_quads(&by_solids[first - chunk.first]).vector;
      gradient += exposure * (pair_gradient(first) + solids + lanes::unabridged(correction).times(solids));
    }
    lanes::store_quads({-scale * gradient}, &impulses_[first]);
  });
}

// A nozzle's push is kept out of the balance of momentum, which then still tells the force of its jet on a body.
void CarriedPressure::pass_on_nozzles(const Chunk& chunk, float scale, Motion& motion) {
  for (const Contact& contact : near_.contacts(chunk)) {
    if (!contact.is_with_fixture()) continue;
    const float pressure = smoothed_[contact.slot];
    const Vec3f push = -scale * (2.0F * pressure * contact.gradient + gradients_.weight_on(contact, pressure));
    add(motion.liquid[contact.slot], push);
    add(impulses_[contact.slot], -push);
  }
}

}  // namespace meniscus::sph
