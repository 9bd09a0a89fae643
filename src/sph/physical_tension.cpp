#include <algorithm>
#include <cmath>

#include "meniscus/particles/nearby.hpp"
#include "tension.hpp"

// Sums run over the liquid within H, with t = 1 - r^2 / H^2 and the kernel K = k t^4. The colour c = sum K falls from 1
// to 0 across the surface, and its gradient g carries the stress  sigma (|g| I - g g^T / |g|)  (Lafaurie et al. 1994).
// A share of the tension is an attraction between pairs instead, without which the surface frays.

namespace meniscus::sph {
namespace {

using Mat3f = Eigen::Matrix3f;

constexpr float reach = tension_reach;
constexpr auto kernel_scale = static_cast<float>(3465.0 / (512.0 * pi * cube(reach)));
constexpr float gradient_scale = -8.0F * kernel_scale / (reach * reach);  // grad K = this t^3 x

// The one calibration, for all liquids and scenes.
constexpr float pair_share = 0.11F;
constexpr float stress_gain = 0.90F;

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

/// T(g) = |g| I - g g^T / |g|.
Mat3f surface_stress(const Vec3f& g) {
  const float length = g.norm();
  return length > 1e-12F ? Mat3f(length * Mat3f::Identity() - g * (g / length).transpose()) : Mat3f::Zero();
}

Real closeness(const Real3& x) { return lanes::positive_part(1.0F - x.dot(x) * (1.0F / (reach * reach))); }

struct Stress {
  float xx, yy, zz, xy, xz, yz;

  Real3 operator*(const Real3& v) const {
    return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z, xz * v.x + yz * v.y + zz * v.z};
  }
};

struct Wetting {
  float cosine;
  float pull;  ///< the share of the surface's tension that pulls the contact line towards the solid
};

class PhysicalTension : public Tension {
 public:
  PhysicalTension(const Case& setup, const Neighbourhood& near) : setup_(setup), near_(near) {}

  void apply(double time, const Units& units, Motion& motion) override;
  float cohesive_pressure(int slot) const override { return sigma_ > 0.0F ? cohesive_pressures_[slot] : 0.0F; }

 private:
  /// c as the scalar, and g.
  lanes::Quads colours(Nearby& nearby, int first) const;
  void find_stress(int slot, const Quad& colour, std::span<const Contact> contacts, Motion& motion,
                   Reactions& reactions);
  /// sum_j S_j grad K - C t^2 x.
  Real3 force_from_others(Nearby& nearby, int first) const;

  const Case& setup_;
  const Neighbourhood& near_;
  float sigma_ = 0.0F;
  std::vector<Wetting> wettings_;
  std::vector<Stress> stresses_;
  std::vector<float> cohesive_pressures_;
};

void PhysicalTension::apply(double time, const Units& units, Motion& motion) {
  const ParticleSet& particles = near_.particles();
  sigma_ = static_cast<float>(setup_.liquid.surface_tension(time) / units.tension());
  if (sigma_ == 0.0F) return;
  wettings_.clear();
  for (const double angle : contact_angles(setup_, time)) {
    wettings_.push_back({static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(std::max(angle, pi / 2)))});
  }
  fit(stresses_, particles.slots());
  fit(cohesive_pressures_, particles.slots());

  Reactions reactions = near_.sum_chunks(Reactions(motion), [&](const Chunk& chunk, Reactions& part) {
    Nearby nearby(particles, reach);
    std::array<Quad, Chunk::capacity> colour;
    near_.for_each_group(chunk,
                         [&](int first) { lanes::store_quads(colours(nearby, first), &colour[first - chunk.first]); });
    std::span<const Contact> contacts = near_.contacts(chunk);
    for (int i = chunk.first; i < chunk.last; ++i) {
      const auto others = std::ranges::find_if(contacts, [&](const Contact& contact) { return contact.slot != i; });
      find_stress(i, colour[i - chunk.first], {contacts.begin(), others}, motion, part);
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

lanes::Quads PhysicalTension::colours(Nearby& nearby, int first) const {
  Real colour = {};
  Real3 gradient;
  nearby.for_each_cluster(first, [&] {
    for (int k = 0; k < nearby.count(); ++k) {
      const Real3 x = nearby.offsets_from(k);
      const Real t = closeness(x);
      const Real cubed = t * t * t;
      colour += cubed * t;
      gradient += cubed * x;
    }
  });
  return {gradient_scale * gradient, kernel_scale * colour};
}

// The part of g that a solid explains is the wetted surface, whose tension is -sigma cos(theta) by Young's law. The
// rest is the free surface. This also adds the particle's own half of the stress's force, S_i g_i.
void PhysicalTension::find_stress(int slot, const Quad& colour, std::span<const Contact> contacts, Motion& motion,
                                  Reactions& reactions) {
  const Vec3f g = vector_of(colour);
  const float c = colour.w;
  // The two faces of a thin film cancel in g, but the colour still shows them.
  const float hidden_surface = std::max(4.0F * edge_gradient(0.0F) * c * (1.0F - c) - g.norm(), 0.0F);
  Mat3f stress = hidden_surface * Mat3f::Identity();
  Vec3f free_gradient = g;
  for (const Contact& contact : contacts) {
    const float wetted =
        std::clamp(free_gradient.dot(contact.normal), 0.0F, edge_gradient(contact.distance - clearance));
    free_gradient -= wetted * contact.normal;
    stress -= wettings_[contact.solid].cosine * surface_stress(wetted * contact.normal);
  }
  // Particles sample only the liquid's half of the surface, hence the 2.
  const float weight = sigma_ * stress_gain * 2.0F * (1.0F - pair_share) / std::max(c, 0.4F);
  const Mat3f free_stress = weight * surface_stress(free_gradient);
  stress = weight * stress + free_stress;
  stresses_[slot] = {stress(0, 0), stress(1, 1), stress(2, 2), stress(0, 1), stress(0, 2), stress(1, 2)};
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
      const Real3 x = nearby.offsets_from(k);
      const Real t = closeness(x);
      sum += t * t * (t * (stresses_[nearby.slots()[k]] * x) + cohesion * x);
    }
  });
  return gradient_scale * sum;
}

}  // namespace

std::unique_ptr<Tension> make_physical_tension(const Case& setup, const Neighbourhood& near) {
  return std::make_unique<PhysicalTension>(setup, near);
}

}  // namespace meniscus::sph
