#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "conjugate_gradients.hpp"
#include "gradients.hpp"

namespace meniscus::sph {

/// The largest nu for which an explicit step is stable.
inline constexpr double explicit_limit = 0.1;

/// The force on a particle for a unit velocity of the solid past it: the wall's stress nu u / phi, on the area that the
/// particle covers.
PORTABLE inline float drag(const Contact& contact, float nu, const std::uint8_t* slips) {
  if (slips[listed(contact.solid)] != 0) return 0.0F;
  return nu * contact.share / (first_layer_share * greater(contact.distance, clearance));
}

/// Viscous forces, in the step's units. They act along the lines between particles, so they keep angular momentum.
/// A solid without slip drags the first layer of particles as a linear profile of velocity would.
template <class Target>
class Viscosity {
 public:
  using Real = RealOn<Target>;
  using Chunk = ChunkOn<Target>;
  using Group = GroupOn<Target>;

  Viscosity(const Setting& setting, const Neighbourhood<Target>& near, const Gradients<Target>& gradients)
      : near_(near), gradients_(gradients), slips_(setting.slips) {}

  /// An explicit step between the particles, from the velocities that they carry. It also filters out their jitter,
  /// by the `usual_share` of what a usual step would.
  void diffuse_thin(const Forcing& forcing, Motion<Target>& motion) const {
    constexpr double filter_viscosity = 0.05;
    const auto physical = static_cast<float>(forcing.viscosity / forcing.units.speed());
    const double most = explicit_limit - forcing.viscosity;
    const Filter filter = {static_cast<float>(std::min(forcing.usual_share * filter_viscosity, most)),
                           static_cast<float>(most), static_cast<float>(1.0 / forcing.units.speed())};
    const Near<Target> near = near_.view();
    const Slopes slopes = gradients_.view();
    Quad* moves = motion.liquid.data();
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      chunk.for_each_group([&](Group group) {
        const Vector3<Real> own_site = group.load(near.particles.sites).vector;
        const Vector3<Real> own_velocity = group.load(slopes.velocities).vector;
        const Symmetric3<Real> own_rate = lanes::unabridged(group.load(slopes.strain_rates).vector);
        Vector3<Real> sum;
        for (const auto& row : near.rows(group)) {
          row.fetch_ahead();
          const Vector3<Real> x = site::offset(own_site, row.gather(near.particles.sites).vector);
          const Vector3<Real> u = own_velocity - row.gather(slopes.velocities).vector;
          const Symmetric3<Real> rates = own_rate + lanes::unabridged(row.gather(slopes.strain_rates).vector);
          sum += (physical * viscous_pull(x, u) +
                  filtering_pull(x, packed_gradient::unit * packed_gradient::load(row), u, rates, filter)) *
                 x;
        }
        group.store({group.load(moves).vector + sum}, moves);
      });
    });
  }

  /// The solids' drag that goes with it. Collective.
  void drag_thin(float nu, Motion<Target>& motion) const {
    const Near<Target> near = near_.view();
    const Moves moves = motion.view();
    const std::uint8_t* slips = slips_.data();
    with_reactions(near_, motion.bodies, [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& tally) {
      for (const Contact& contact : near.contacts(chunk)) {
        const float rate = drag(contact, nu, slips);
        if (rate == 0.0F) continue;
        const float grip = rate / (1.0F + rate);
        const Float3 impulse = -grip * moves.past_solid_at(contact);
        moves.liquid[contact.slot].vector += impulse;
        reactions::add(tally, contact, impulse, grip);
      }
    });
  }

  /// Keeps the particles' present motion as the first guess of `diffuse_thick`.
  void remember(const Motion<Target>& motion) {
    residuals_.fit(motion.liquid.size());
    const std::size_t bytes = motion.liquid.size() * sizeof(Quad);
    if (bytes > 0) Target::Memory::copy(residuals_.data(), motion.liquid.data(), bytes);
  }

  /// A backward-Euler step for the particles and the free bodies together:  m (u - u_forced) = viscous forces of u.
  /// Collective.
  void diffuse_thick(float nu, Motion<Target>& motion) {
    const Quad* forces = near_.room(forces_);
    std::swap(motion.liquid, residuals_);  // from the remembered guess
    const std::vector<Six> on_bodies = find_forces(nu, motion);
    const Quad* guess = motion.liquid.data();
    Quad* residuals = residuals_.data();
    near_.for_each([=] PORTABLE(int i) { residuals[i].vector += forces[i].vector - guess[i].vector; });
    for (std::size_t b = 0; b < on_bodies.size(); ++b) motion.bodies[b].impulse += on_bodies[b];
    solver_.solve([&](Motion<Target>& direction) { return find_forces(nu, direction); }, forces, {residuals, on_bodies},
                  motion);
  }

  /// Puts the viscous forces of a motion into `forces_`, and returns those on the bodies. Collective.
  std::vector<Six> find_forces(float nu, Motion<Target>& motion) {
    const Near<Target> near = near_.view();
    const Moves moves = motion.view();
    const std::uint8_t* slips = slips_.data();
    Quad* forces = forces_.data();
    near_.set().share(moves.liquid);
    std::vector<std::int64_t> sums = near_.tally(
        reactions::tally_size(motion.bodies.size()), [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& tally) {
          chunk.for_each_group([&](Group group) { group.store({nu * pair_force(near, group, moves.liquid)}, forces); });
          for (const Contact& contact : near.contacts(chunk)) {
            const float rate = drag(contact, nu, slips);
            if (rate == 0.0F) continue;
            const Float3 force = -rate * moves.past_solid_at(contact);
            forces[contact.slot].vector += force;
            reactions::add(tally, contact, force);
          }
        });
    return reactions::wrenches(sums, near_.territory());
  }

  /// For a unit viscosity.
  PORTABLE static Vector3<Real> pair_force(const Near<Target>& near, Group group, const Quad* moves) {
    const Vector3<Real> own_site = group.load(near.particles.sites).vector;
    const Vector3<Real> own_move = group.load(moves).vector;
    Vector3<Real> sum;
    for (const auto& row : near.rows(group)) {
      row.fetch_ahead();
      const Vector3<Real> x = site::offset(own_site, row.gather(near.particles.sites).vector);
      sum += viscous_pull(x, own_move - row.gather(moves).vector) * x;
    }
    return sum;
  }

 private:
  const Neighbourhood<Target>& near_;
  const Gradients<Target>& gradients_;
  ArrayOn<Target, std::uint8_t> slips_;
  ArrayOn<Target, Quad> forces_;
  ArrayOn<Target, Quad> residuals_;
  ConjugateGradients<Target> solver_{near_};
};

}  // namespace meniscus::sph
