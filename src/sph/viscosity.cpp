#include "viscosity.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::sph {

Real3 Viscosity::pair_force(int first, const Quad* moves) const {
  const Quad* sites = near_.particles().sites();
  const Real3 own_site = lanes::load_quads(sites + first).vector;
  const Real3 own_move = lanes::load_quads(moves + first).vector;
  Real3 sum;
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    const Real3 x = offset_between(own_site, lanes::gather(sites, row.neighbours).vector);
    sum += viscous_pull(x, own_move - lanes::gather(moves, row.neighbours).vector) * x;
  }
  return sum;
}

// The wall's stress nu u / phi, on the area that the particle covers.
float Viscosity::drag(const Contact& contact, double nu) const {
  if (is_slippery(setup_, contact.solid)) return 0.0F;
  return static_cast<float>(nu) * contact.share / (first_layer_share * std::max(contact.distance, clearance));
}

void Viscosity::diffuse_thin(double nu, double usual_share, const Units& units, Motion& motion) const {
  constexpr double filter_viscosity = 0.05;
  const auto physical = static_cast<float>(nu / units.speed());
  const double most = explicit_limit - nu;
  const Filter filter = {static_cast<float>(std::min(usual_share * filter_viscosity, most)), static_cast<float>(most),
                         static_cast<float>(1.0 / units.speed())};
  const Quad* sites = near_.particles().sites();
  const Quad* velocities = gradients_.velocities();
  const Quad* strain_rates = gradients_.strain_rates();
  near_.for_each_chunk([&](const Chunk& chunk) {
    near_.for_each_group(chunk, [&](int first) {
      const Real3 own_site = lanes::load_quads(sites + first).vector;
      const Real3 own_velocity = lanes::load_quads(velocities + first).vector;
      const Tensor own_rate = lanes::unabridged(lanes::load_quads(strain_rates + first).vector);
      Real3 sum;
      for (const PairRow& row : near_.rows(first)) {
        row.fetch_ahead();
        const Real3 x = offset_between(own_site, lanes::gather(sites, row.neighbours).vector);
        const Real3 u = own_velocity - lanes::gather(velocities, row.neighbours).vector;
        const Tensor rates = own_rate + lanes::unabridged(lanes::gather(strain_rates, row.neighbours).vector);
        sum += (physical * viscous_pull(x, u) +
                filtering_pull(x, packed_gradient::unit * packed_gradient::load(row), u, rates, filter)) *
               x;
      }
      lanes::store_quads({lanes::load_quads(&motion.liquid[first]).vector + sum}, &motion.liquid[first]);
    });
  });
}

void Viscosity::drag_thin(double nu, Motion& motion) const {
  Reactions reactions = near_.sum_chunks(Reactions(motion), [&](const Chunk& chunk, Reactions& part) {
    for (const Contact& contact : near_.contacts(chunk)) {
      const float rate = drag(contact, nu);
      if (rate == 0.0F) continue;
      const float grip = rate / (1.0F + rate);
      Quad& move = motion.liquid[contact.slot];
      const Vec3f impulse = grip * (motion.of_solid_at(contact) - vector_of(move));
      add(move, impulse);
      part.add(contact, impulse, grip);
    }
  });
  reactions.deliver(motion.bodies, near_.particles().ranks());
}

void Viscosity::remember(const Motion& motion) {
  fit(residuals_, motion.liquid.size());
  std::ranges::copy(motion.liquid, residuals_.begin());
}

std::vector<Vec6> Viscosity::find_forces(double nu, Motion& motion) {
  near_.particles().share(motion.liquid);
  Reactions reactions = near_.sum_chunks(Reactions(motion), [&](const Chunk& chunk, Reactions& part) {
    near_.for_each_group(chunk, [&](int first) {
      lanes::store_quads({static_cast<float>(nu) * pair_force(first, motion.liquid.data())}, &forces_[first]);
    });
    for (const Contact& contact : near_.contacts(chunk)) {
      const float rate = drag(contact, nu);
      if (rate == 0.0F) continue;
      const Vec3f force = rate * (motion.of_solid_at(contact) - vector_of(motion.liquid[contact.slot]));
      add(forces_[contact.slot], force);
      part.add(contact, force);
    }
  });
  reactions.join(near_.particles().ranks());
  std::vector<Vec6> on_bodies;
  for (std::size_t b = 0; b < motion.bodies.size(); ++b) on_bodies.push_back(reactions.on_body(b));
  return on_bodies;
}

// Solves  m (u - u_forced) = viscous forces of u.
void Viscosity::diffuse_thick(double nu, Motion& motion) {
  fit(forces_, motion.liquid.size());
  std::swap(motion.liquid, residuals_);  // from the remembered guess
  const std::vector<Vec6> on_bodies = find_forces(nu, motion);
  near_.particles().for_each([&](int i) { add(residuals_[i], vector_of(forces_[i]) - vector_of(motion.liquid[i])); });
  for (std::size_t b = 0; b < on_bodies.size(); ++b) motion.bodies[b].impulse += on_bodies[b];
  solver_.solve([&](Motion& direction) { return find_forces(nu, direction); }, forces_, {residuals_, on_bodies},
                motion);
}

}  // namespace meniscus::sph
