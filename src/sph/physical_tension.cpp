#include <algorithm>
#include <cmath>

#include "meniscus/particles/nearby.hpp"
#include "tension.hpp"

// Sums run over the liquid within H, with t = 1 - r^2 / H^2 and the kernel K = k t^4. The colour c = sum K falls from 1
// to 0 across the surface, and its gradient g carries the stress  sigma (|g| I - g g^T / |g|)  (Lafaurie et al. 1994).
// A share of the tension is an attraction between pairs instead, without which the surface frays.

namespace meniscus::sph {
namespace {

constexpr float reach = tension_reach;
constexpr auto kernel_scale = static_cast<float>(3465.0 / (512.0 * pi * cube(reach)));
constexpr float gradient_scale = -8.0F * kernel_scale / (reach * reach);  // grad K = this t^3 x

// The one calibration, for all liquids and scenes.
constexpr float pair_share = 0.06F;
constexpr float stress_gain = 0.882F;
constexpr float spreading_gain =
    0.53F;  ///< times sin(theta): the further share of tension on a solid that the liquid wets

/// C, for the pair force -C t^2 x of a unit tension.
constexpr auto attraction = static_cast<float>(480.0 * pair_share / (pi * square(cube(reach))));

/// The pressure of that force in the bulk: C / 6 times the integral of t^2 r^2.
constexpr auto virial = static_cast<float>(attraction * 16.0 * pi / 945.0 * cube(reach) * square(reach));

float closeness(float distance) {
  const float share = std::clamp(distance / reach, 0.0F, 1.0F);
  return 1.0F - share * share;
}

/// lambda: the colour's gradient at a distance from the flat edge of a liquid.
float edge_gradient(float distance) {
  const float t = closeness(distance);
  return 693.0F / (512.0F * reach) * t * t * t * t * t;
}

/// The pair force of a half-space of liquid, at a distance from it.
float half_space_attraction(float distance) {
  const float t = closeness(distance);
  return attraction * static_cast<float>(pi * square(square(reach)) / 48.0) * t * t * t * t;
}

/// The colour of a half-space at a distance from it, roughly.
float half_space_colour(float distance) {
  const float rest = 1.0F - std::clamp(distance, 0.5F, reach) / reach;
  return 0.5F * rest * rest * rest;
}

/// The stress, for a unit tension, that holds on to a particle with less company than a sheet gives. On its own it has
/// the area of a ball, 4.84, and in a sheet 2. The surface's stress does a third of that work, and this the rest.
float binding(float colour) { return 11.0F * std::max(1.0F - 2.0F * colour, 0.0F); }

/// T(g) = |g| I - g g^T / |g|.
Mat3f surface_stress(const Vec3f& g) {
  const float length = g.norm();
  return length > 1e-12F ? Mat3f(length * Mat3f::Identity() - g * (g / length).transpose()) : Mat3f::Zero();
}

/// The two faces of a thin sheet cancel in g, but 1 - c still adds up to their area. The stress that is left over lies
/// in the sheet, across which the moment N = -sum grad K x^T falls short of c I.
Mat3f hidden_stress(float c, const Vec3f& g, const Mat3f& moment) {
  // With these factors sheets of one and two particles have the whole tension. A thick liquid has 1 - c < 0.8 |g| even
  // where it is curved, and so gets nothing.
  const float hidden = std::min(2.1F * (1.0F - c) - g.norm(), 5.0F * (1.0F - c - 0.8F * g.norm()));
  if (hidden <= 0.0F) return Mat3f::Zero();
  const Mat3f across = c * Mat3f::Identity() - moment;
  return hidden * (Mat3f::Identity() - across / std::max(across.trace(), 0.1F));
}

template <class Number>
Number closeness(const Vector3<Number>& x) {
  return greater(1.0F - x.dot(x) * (1.0F / (reach * reach)), Number{});
}

/// c, g and N, each over its scale.
template <class Number>
struct ColourSums {
  Number colour = {};
  Vector3<Number> gradient;
  Symmetric3<Number> moment;

  void add(const Vector3<Number>& x) {
    const Number t = closeness(x);
    const Number cubed = t * t * t;
    colour += cubed * t;
    gradient += cubed * x;
    moment += Symmetric3<Number>::parallel_dyad(cubed * x, x);
  }
};

/// What j does to i, over the scale of grad K:  t^3 S_j x + cohesion t^2 x.
template <class Number>
Vector3<Number> tension_pull(const Vector3<Number>& x, const Symmetric3<float>& other_stress, float cohesion) {
  const Number t = closeness(x);
  return t * t * (t * other_stress.times(x) + cohesion * x);
}

struct Wetting {
  float cosine;
  float tension;  ///< of the wetted surface, over sigma
  float pull;     ///< the share of the surface's tension that pulls the contact line towards the solid
};

class PhysicalTension : public Tension {
 public:
  PhysicalTension(const Case& setup, const Neighbourhood& near) : setup_(setup), near_(near) {}

  void apply(double time, const Units& units, Motion& motion) override;
  float cohesive_pressure(int slot) const override { return sigma_ > 0.0F ? cohesive_pressures_[slot] : 0.0F; }

 private:
  ColourSums<Real> colours(Nearby& nearby, int first) const;
  void find_stress(int slot, const Quad& colour, const Mat3f& moment, std::span<const Contact> contacts, Motion& motion,
                   Reactions& reactions);
  /// sum_j S_j grad K - C t^2 x.
  Real3 force_from_others(Nearby& nearby, int first) const;

  const Case& setup_;
  const Neighbourhood& near_;
  float sigma_ = 0.0F;
  BySolid<Wetting> wettings_;
  std::vector<Symmetric3<float>> stresses_;
  std::vector<float> cohesive_pressures_;
};

void PhysicalTension::apply(double time, const Units& units, Motion& motion) {
  const ParticleSet& particles = near_.particles();
  sigma_ = static_cast<float>(setup_.liquid.surface_tension(time) / units.tension());
  if (sigma_ == 0.0F) return;
  wettings_ = {
      setup_, time, [](double angle) {
        const auto sine = static_cast<float>(std::sin(angle));
        const auto cosine = static_cast<float>(std::cos(angle));
        return Wetting{cosine, -(cosine + spreading_gain * sine * std::max(cosine, 0.0F)), cosine < 0.0F ? sine : 1.0F};
      }};
  fit(stresses_, particles.slots());
  fit(cohesive_pressures_, particles.slots());

  Reactions reactions = near_.sum_chunks(Reactions(motion), [&](const Chunk& chunk, Reactions& part) {
    Nearby nearby(particles, reach);
    std::array<Quad, Chunk::capacity> colour;
    ChunkTensors moments;
    near_.for_each_group(chunk, [&](int first) {
      const ColourSums<Real> sums = colours(nearby, first);
      lanes::store_quads({gradient_scale * sums.gradient, kernel_scale * sums.colour}, &colour[first - chunk.first]);
      moments.store(sums.moment.scaled(-gradient_scale), first - chunk.first);
    });
    std::span<const Contact> contacts = near_.contacts(chunk);
    for (int i = chunk.first; i < chunk.last; ++i) {
      const auto others = std::ranges::find_if(contacts, [&](const Contact& contact) { return contact.slot != i; });
      find_stress(i, colour[i - chunk.first], moments[i - chunk.first], {contacts.begin(), others}, motion, part);
      contacts = {others, contacts.end()};
    }
  });
  reactions.deliver(motion.bodies, particles.ranks());

  particles.share(stresses_);
  near_.for_each_chunk([&](const Chunk& chunk) {
    Nearby nearby(particles, reach);
    near_.for_each_group(chunk, [&](int first) {
      const Real3 force = force_from_others(nearby, first);
      lanes::store_quads({lanes::load_quads(&motion.liquid[first]).vector + force}, &motion.liquid[first]);
    });
  });
}

ColourSums<Real> PhysicalTension::colours(Nearby& nearby, int first) const {
  ColourSums<Real> sums;
  nearby.for_each_cluster(first, [&] {
    for (int k = 0; k < nearby.count(); ++k) sums.add(nearby.offsets_from(k));
  });
  return sums;
}

// The part of g that a solid explains is the wetted surface, whose tension is -sigma cos(theta) by Young's law. The
// rest is the free surface. This also adds the particle's own half of the stress's force, S_i g_i.
void PhysicalTension::find_stress(int slot, const Quad& colour, const Mat3f& moment, std::span<const Contact> contacts,
                                  Motion& motion, Reactions& reactions) {
  const Vec3f g = vector_of(colour);
  const float c = colour.w;
  Mat3f stress = Mat3f::Zero();
  Vec3f free_gradient = g;
  float wetted_colour = 0.0F;
  float wettest = 0.0F;
  for (const Contact& contact : contacts) {
    const float affinity = 0.5F * (1.0F + wettings_[contact.solid].cosine);
    wetted_colour += affinity * half_space_colour(contact.distance);
    wettest = std::max(wettest, affinity);
    const float wetted =
        std::clamp(free_gradient.dot(contact.normal), 0.0F, edge_gradient(contact.distance - clearance));
    free_gradient -= wetted * contact.normal;
    stress += wettings_[contact.solid].tension * surface_stress(wetted * contact.normal);
  }
  // A sheet that lies on a solid which it wets has only one free face.
  stress += (1.0F - std::min(wetted_colour / std::max(1.0F - c, 1e-3F), wettest)) * hidden_stress(c, g, moment);
  // Particles sample only the liquid's half of the surface, hence the 2.
  const float weight = sigma_ * stress_gain * 2.0F * (1.0F - pair_share) / std::max(c, 0.4F);
  const Mat3f free_stress = weight * surface_stress(free_gradient);
  stress = weight * stress + free_stress + sigma_ * binding(c + wetted_colour) * Mat3f::Identity();
  stresses_[slot] = symmetric_of(stress);
  add(motion.liquid[slot], stress * g);
  // In the bulk, all the stress comes from the particles' disorder.
  const auto rise = [c](float from, float to) { return std::clamp((c - from) / (to - from), 0.0F, 1.0F); };
  cohesive_pressures_[slot] = sigma_ * virial * rise(0.5F, 1.0F) + stress.trace() / 3.0F * rise(0.85F, 0.95F);

  for (const Contact& contact : contacts) {
    const Wetting& wetting = wettings_[contact.solid];
    const float adhesion = sigma_ * (1.0F + wetting.cosine) * half_space_attraction(contact.distance);
    const float pull =
        2.0F * wetting.pull * edge_gradient(contact.distance) * contact.normal.dot(free_stress * contact.normal);
    const Vec3f impulse = -(adhesion + pull) * contact.normal;
    add(motion.liquid[slot], impulse);
    reactions.add(contact, impulse);
  }
}

Real3 PhysicalTension::force_from_others(Nearby& nearby, int first) const {
  const float cohesion = -sigma_ * attraction / gradient_scale;
  Real3 sum;
  nearby.for_each_cluster(first, [&] {
    for (int k = 0; k < nearby.count(); ++k) {
      sum += tension_pull(nearby.offsets_from(k), stresses_[nearby.slots()[k]], cohesion);
    }
  });
  return gradient_scale * sum;
}

}  // namespace

std::unique_ptr<Tension> make_physical_tension(const Case& setup, const Neighbourhood& near) {
  return std::make_unique<PhysicalTension>(setup, near);
}

}  // namespace meniscus::sph
