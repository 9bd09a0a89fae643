#include "viscosity.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::sph {
namespace {

/// Artificial viscosity for a pair's rate of strain. It calms impacts, and fades with the spacing squared.
constexpr float damping = 0.3F;

/// w(r) for a unit viscosity: its integral with x^2 y^2 / 2 is 1.
Real viscous_weight(Real squared_distance) {
  constexpr auto scale = static_cast<float>(45045.0 / (4096.0 * pi));
  const Real t = 1.0F - 0.25F * squared_distance;
  return scale * t * t * t;
}

}  // namespace

template <class Resistance>
Real3 Viscosity::pair_force(int first, const Quad* moves, const Resistance& resistance) const {
  const Quad* sites = near_.particles().sites();
  const Real3 own_site = lanes::load_quads(sites + first).vector;
  const Real3 own_move = lanes::load_quads(moves + first).vector;
  Real3 sum;
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    const Real3 x = site::resolution * site::steps_between(own_site, lanes::gather(sites, row.neighbours).vector);
    const Real parting = x.dot(own_move - lanes::gather(moves, row.neighbours).vector);
    sum -= resistance(x.dot(x), parting, row) * x;
  }
  return sum;
}

// The wall's stress nu u / phi, on the area that the particle covers.
float Viscosity::drag(const Contact& contact, double nu) const {
  if (is_slippery(setup_, contact.solid)) return 0.0F;
  return static_cast<float>(nu) * contact.share / (first_layer_share * std::max(contact.distance, clearance));
}

void Viscosity::diffuse_thin(double nu, Motion& motion) {
  // The artificial part is Monaghan's (2005):  10 nu_a s grad W,  with s = u_ij . x_ij / (r^2 + 0.01) and nu_a = 0.3
  // |s|.
  const auto physical = static_cast<float>(nu);
  const auto most_artificial = static_cast<float>(explicit_limit - nu);
  const auto resistance = [=](Real squared_distance, Real parting, const PairRow& row) {
    const Real strain = parting / (squared_distance + 0.01F);
    const Real artificial = lanes::min(damping * lanes::abs(strain), lanes::all(most_artificial));
    return physical * viscous_weight(squared_distance) * parting - 10.0F * artificial * strain * row.weight();
  };
  near_.particles().share(motion.liquid);
  fit(forces_, motion.liquid.size());
  near_.for_each_chunk([&](const Chunk& chunk) {
    near_.for_each_group(chunk, [&](int first) {
      const Real3 force = pair_force(first, motion.liquid.data(), resistance);
      lanes::store_quads({lanes::load_quads(&motion.liquid[first]).vector + force}, &forces_[first]);
    });
  });
  std::swap(motion.liquid, forces_);
}

void Viscosity::drag_thin(double nu, Motion& motion) const {
  Reactions reactions = near_.sum_chunks(Reactions(motion), [&](const Chunk& chunk, Reactions& part) {
    for (const Contact& contact : near_.contacts(chunk)) {
      const float rate = drag(contact, nu);
      if (rate == 0.0F) continue;
      const float grip = rate / (1.0F + rate);
      Quad& move = motion.liquid[contact.slot];
      const Vec3f impulse = grip * (solid_displacement(contact, motion.bodies) - vector_of(move));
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
  const auto resistance = [physical = static_cast<float>(nu)](Real squared_distance, Real parting, const PairRow&) {
    return physical * viscous_weight(squared_distance) * parting;
  };
  near_.particles().share(motion.liquid);
  Reactions reactions = near_.sum_chunks(Reactions(motion), [&](const Chunk& chunk, Reactions& part) {
    near_.for_each_group(chunk, [&](int first) {
      lanes::store_quads({pair_force(first, motion.liquid.data(), resistance)}, &forces_[first]);
    });
    for (const Contact& contact : near_.contacts(chunk)) {
      const float rate = drag(contact, nu);
      if (rate == 0.0F) continue;
      const Vec3f force = rate * (solid_displacement(contact, motion.bodies) - vector_of(motion.liquid[contact.slot]));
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
