#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "motion.hpp"

// Sums run over the liquid within H, with t = 1 - r^2 / H^2 and the kernel K = k t^4. The colour c = sum K falls from 1
// to 0 across the surface, and its gradient g carries the stress  sigma (|g| I - g g^T / |g|)  (Lafaurie et al. 1994).
// A share of the tension is an attraction between pairs instead, without which the surface frays.

namespace meniscus::sph::physical {

using Stress = Symmetric3<float>;

inline constexpr float reach = tension_reach;
inline constexpr auto kernel_scale = static_cast<float>(3465.0 / (512.0 * std::numbers::pi * power<3>(reach)));
inline constexpr float gradient_scale = -8.0F * kernel_scale / (reach * reach);  // grad K = this t^3 x

// The one calibration, for all liquids and scenes.
inline constexpr float pair_share = 0.06F;
inline constexpr float stress_gain = 0.882F;
/// Times sin(theta): the further share of tension on a solid that the liquid wets.
inline constexpr float spreading_gain = 0.53F;

/// C, for the pair force -C t^2 x of a unit tension.
inline constexpr auto attraction = static_cast<float>(480.0 * pair_share / (std::numbers::pi * power<6>(reach)));

/// The pressure of that force in the bulk: C / 6 times the integral of t^2 r^2.
inline constexpr auto virial = static_cast<float>(attraction * 16.0 * std::numbers::pi / 945.0 * power<5>(reach));

PORTABLE inline float closeness(float distance) { return 1.0F - power<2>(clamped(distance / reach, 0.0F, 1.0F)); }

/// lambda: the colour's gradient at a distance from the flat edge of a liquid.
PORTABLE inline float edge_gradient(float distance) {
  return 693.0F / (512.0F * reach) * power<5>(closeness(distance));
}

/// The pair force of a half-space of liquid, at a distance from it.
PORTABLE inline float half_space_attraction(float distance) {
  return attraction * static_cast<float>(std::numbers::pi * power<4>(reach) / 48.0) * power<4>(closeness(distance));
}

/// The colour of a half-space at a distance from it, roughly.
PORTABLE inline float half_space_colour(float distance) {
  return 0.5F * power<3>(1.0F - clamped(distance, 0.5F, reach) / reach);
}

/// The stress, for a unit tension, that holds on to a particle with less company than a sheet gives. On its own it has
/// the area of a ball, 4.84, and in a sheet 2. The surface's stress does a third of that work, and this the rest.
PORTABLE inline float binding(float colour) { return 11.0F * lanes::positive_part(1.0F - 2.0F * colour); }

/// T(g) = |g| I - g g^T / |g|.
PORTABLE inline Stress surface_stress(const Float3& g) {
  const float length = g.norm();
  return length > 1e-12F ? Stress::isotropic(length) - Stress::parallel_dyad(g, 1.0F / length * g) : Stress{};
}

/// The two faces of a thin sheet cancel in g, but 1 - c still adds up to their area. The stress that is left over lies
/// in the sheet, across which the moment N = -sum grad K x^T falls short of c I.
PORTABLE inline Stress hidden_stress(float c, const Float3& g, const Symmetric3<float>& moment) {
  // With these factors sheets of one and two particles have the whole tension. A thick liquid has 1 - c < 0.8 |g| even
  // where it is curved, and so gets nothing.
  const float hidden = lesser(2.1F * (1.0F - c) - g.norm(), 5.0F * (1.0F - c - 0.8F * g.norm()));
  if (hidden <= 0.0F) return {};
  const Symmetric3<float> across = Stress::isotropic(c) - moment;
  return (Stress::isotropic(1.0F) - across.scaled(1.0F / greater(across.trace(), 0.1F))).scaled(hidden);
}

template <class Number>
PORTABLE Number closeness(const Vector3<Number>& x) {
  return lanes::positive_part(1.0F - x.dot(x) * (1.0F / (reach * reach)));
}

/// c, g and N, each over its scale.
template <class Number>
struct ColourSums {
  Number colour = {};
  Vector3<Number> gradient;
  Symmetric3<Number> moment;

  PORTABLE void add(const Vector3<Number>& x) {
    const Number t = closeness(x);
    const Number cubed = t * t * t;
    colour += cubed * t;
    gradient += cubed * x;
    moment += Symmetric3<Number>::parallel_dyad(cubed * x, x);
  }
};

/// What j does to i, over the scale of grad K:  t^3 S_j x + cohesion t^2 x.
template <class Number>
PORTABLE Vector3<Number> tension_pull(const Vector3<Number>& x, const Stress& other_stress, float cohesion) {
  const Number t = closeness(x);
  return t * t * (t * other_stress.times(x) + cohesion * x);
}

struct Affinity {
  float cosine;
  float tension;  ///< of the wetted surface, over sigma
  float pull;     ///< the share of the surface's tension that pulls the contact line towards the solid

  static Affinity at(double angle) {
    const auto sine = static_cast<float>(std::sin(angle));
    const auto cosine = static_cast<float>(std::cos(angle));
    return {cosine, -(cosine + spreading_gain * sine * std::max(cosine, 0.0F)), cosine < 0.0F ? sine : 1.0F};
  }
};

/// The kernels of `Tension`.
template <class Target>
struct Pass {
  using Chunk = ChunkOn<Target>;
  using Group = GroupOn<Target>;

  Near<Target> near;
  float sigma;
  const Affinity* affinities;  ///< by solid
  Stress* stresses;
  float* cohesive_pressures;
  Quad* moves;

  PORTABLE void find_stresses(const Chunk& chunk, TallyOn<Target>& tally) const {
    typename Target::Search search(near.particles, reach);
    PerChunk<Target, Quad> colours;
    ChunkTensors<Target> moments;
    chunk.for_each_group([&](Group group) {
      ColourSums<RealOn<Target>> sums;
      search.for_each(group, [&](const Real3On<Target>& x, int) { sums.add(x); });
      chunk.place_of(group).store({gradient_scale * sums.gradient, kernel_scale * sums.colour}, colours.data());
      moments.store(sums.moment.scaled(-gradient_scale), chunk.place_of(group));
    });
    const std::span<const Contact> contacts = near.contacts(chunk);
    std::size_t last = 0;
    for (int i = chunk.first; i < chunk.last; ++i) {
      const std::size_t first = last;
      while (last < contacts.size() && contacts.data()[last].slot == i) ++last;
      find_stress(i, colours[chunk.place_of(i)], moments[chunk.place_of(i)], {contacts.data() + first, last - first},
                  tally);
    }
  }

  // The part of g that a solid explains is the wetted surface, whose tension is -sigma cos(theta) by Young's law. The
  // rest is the free surface. This also adds the particle's own half of the stress's force, S_i g_i.
  PORTABLE void find_stress(int slot, const Quad& colour, const Symmetric3<float>& moment,
                            std::span<const Contact> contacts, TallyOn<Target>& tally) const {
    const Float3 g = colour.vector;
    const float c = colour.scalar;
    Stress stress;
    Float3 free_gradient = g;
    float wetted_colour = 0.0F;
    float wettest = 0.0F;
    for (const Contact& contact : contacts) {
      const Affinity& solid = affinities[listed(contact.solid)];
      const float liking = 0.5F * (1.0F + solid.cosine);
      wetted_colour += liking * half_space_colour(contact.distance);
      wettest = greater(wettest, liking);
      const float wetted =
          clamped(free_gradient.dot(contact.normal), 0.0F, edge_gradient(contact.distance - clearance));
      free_gradient -= wetted * contact.normal;
      stress += surface_stress(wetted * contact.normal).scaled(solid.tension);
    }
    // A sheet that lies on a solid which it wets has only one free face.
    stress += hidden_stress(c, g, moment).scaled(1.0F - lesser(wetted_colour / greater(1.0F - c, 1e-3F), wettest));
    // Particles sample only the liquid's half of the surface, hence the 2.
    const float weight = sigma * stress_gain * 2.0F * (1.0F - pair_share) / greater(c, 0.4F);
    const Stress free_stress = surface_stress(free_gradient).scaled(weight);
    stress = stress.scaled(weight) + free_stress + Stress::isotropic(sigma * binding(c + wetted_colour));
    stresses[slot] = stress;
    moves[slot].vector += stress.times(g);
    // In the bulk, all the stress comes from the particles' disorder.
    const auto rise = [c](float from, float to) { return clamped((c - from) / (to - from), 0.0F, 1.0F); };
    cohesive_pressures[slot] = sigma * virial * rise(0.5F, 1.0F) + stress.trace() / 3.0F * rise(0.85F, 0.95F);

    for (const Contact& contact : contacts) {
      const Affinity& solid = affinities[listed(contact.solid)];
      const float adhesion = sigma * (1.0F + solid.cosine) * half_space_attraction(contact.distance);
      const float pull = 2.0F * solid.pull * edge_gradient(contact.distance) * free_stress.along(contact.normal);
      const Float3 impulse = -(adhesion + pull) * contact.normal;
      moves[slot].vector += impulse;
      reactions::add(tally, contact, impulse);
    }
  }

  /// sum_j S_j grad K - C t^2 x.
  PORTABLE void add_force_from_others(const Chunk& chunk) const {
    const float cohesion = -sigma * attraction / gradient_scale;
    typename Target::Search search(near.particles, reach);
    chunk.for_each_group([&](Group group) {
      Real3On<Target> sum;
      search.for_each(group,
                      [&](const Real3On<Target>& x, int other) { sum += tension_pull(x, stresses[other], cohesion); });
      group.store({group.load(moves).vector + gradient_scale * sum}, moves);
    });
  }
};

/// A stress in the surface, whose tension is sigma, and the wetting that goes with it.
template <class Target>
class Tension {
 public:
  explicit Tension(const Neighbourhood<Target>& near) : near_(near) {}

  /// Adds one step's worth to the motion. Collective.
  void apply(const Forcing& forcing, Motion<Target>& motion) {
    is_acting_ = forcing.tension != 0.0F;
    if (!is_acting_) return;
    std::vector<Affinity> affinities;
    for (const double angle : forcing.contact_angles) affinities.push_back(Affinity::at(angle));
    affinities_.assign(affinities);
    const Pass<Target> pass = {near_.view(),
                               forcing.tension,
                               affinities_.data(),
                               near_.room(stresses_),
                               near_.room(cohesive_pressures_),
                               motion.liquid.data()};
    with_reactions(near_, motion.bodies, [=] PORTABLE(const ChunkOn<Target>& chunk, TallyOn<Target>& tally) {
      pass.find_stresses(chunk, tally);
    });
    near_.set().share(pass.stresses);
    near_.for_each_chunk([=] PORTABLE(const ChunkOn<Target>& chunk) { pass.add_force_from_others(chunk); });
  }

  /// By slot, the pressure with which that step's cohesion squeezed a particle; null if there was none. A gauge in a
  /// real liquid does not show it.
  const float* cohesive_pressures() const { return is_acting_ ? cohesive_pressures_.data() : nullptr; }

 private:
  const Neighbourhood<Target>& near_;
  bool is_acting_ = false;
  ArrayOn<Target, Affinity> affinities_;
  ArrayOn<Target, Stress> stresses_;
  ArrayOn<Target, float> cohesive_pressures_;
};

}  // namespace meniscus::sph::physical
