#pragma once

#include <cmath>
#include <numbers>

#include "motion.hpp"

//   a_i = -sum_j 2 / (rho_i + rho_j) [gamma C(r) x / r + gamma_n (N_i - N_j)] - beta sum_b psi A(r) x / r,
// with the normals N_i = h sum_j grad W / rho_j, and the paper's splines C and A that reach h.

namespace meniscus::sph::akinci {

inline constexpr float h = spline::reach;

template <class Number>
PORTABLE Number cohesion_spline(Number r) {
  constexpr auto scale = static_cast<float>(32.0 / (std::numbers::pi * power<9>(h)));
  const Number bump = power<3>(spline::short_of(h, r) * r);
  return scale * (r > 0.5F * h ? bump : 2.0F * bump - power<6>(h) / 64.0F);
}

/// The pair's term of a_i, from N_i - N_j and rho_i + rho_j.
template <class Number>
PORTABLE Vector3<Number> pull(const Vector3<Number>& x, Number r, const Vector3<Number>& bend, Number densities,
                              float gamma, float gamma_n) {
  return -2.0F / densities * (gamma * cohesion_spline(r) / r * x + gamma_n * bend);
}

/// sum_b psi A(r) z / r over a flat layer of boundary particles, whose psi is 1 / 0.7 for a unit area.
PORTABLE inline float layer_adhesion(float distance) {
  constexpr int slices = 8;
  const auto fourth_root = [](float x) { return std::sqrt(std::sqrt(lanes::positive_part(x))); };
  const float z = lanes::positive_part(distance + static_cast<float>(BoundaryLayer::depth));
  const float nearest = greater(z, 0.5F * h);
  const float slice = lanes::positive_part(h - nearest) / slices;
  float integral = 0.0F;
  for (int k = 0; k < slices; ++k) {
    const float r = nearest + (static_cast<float>(k) + 0.5F) * slice;
    integral += slice * fourth_root(-4.0F * r * r / h + 6.0F * r - 2.0F * h);
  }
  return static_cast<float>(2.0 * std::numbers::pi / 0.7 * 0.007 / power<3>(h)) / fourth_root(h) * z * integral;
}

/// The cohesion, curvature and adhesion of Akinci, Akinci and Teschner (2013).
template <class Target>
class Tension {
 public:
  using Real = RealOn<Target>;
  using Chunk = ChunkOn<Target>;
  using Group = GroupOn<Target>;

  explicit Tension(const Neighbourhood<Target>& near) : near_(near) {}

  /// Adds one step's worth to the motion. Collective.
  void apply(const Forcing& forcing, Motion<Target>& motion) {
    find_normals();
    adhesions_.assign(forcing.adhesions);
    const Near<Target> near = near_.view();
    const Quad* sites = weighed_sites_.data();
    const Quad* normals = normals_.data();
    const float gamma = forcing.cohesion;
    const float gamma_n = forcing.curvature;
    const float* betas = adhesions_.data();
    Quad* moves = motion.liquid.data();
    with_reactions(near_, motion.bodies, [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& tally) {
      chunk.for_each_group([&](Group group) {
        const auto own = group.load(sites);
        const Vector3<Real> own_normal = group.load(normals).vector;
        Vector3<Real> sum;
        for (const auto& row : near.rows(group)) {
          const auto other = row.gather(sites);
          const Vector3<Real> x = site::offset(own.vector, other.vector);
          const Real r = greater(lanes::sqrt(x.dot(x)), site::resolution - Real{});
          sum += pull(x, r, own_normal - row.gather(normals).vector, own.scalar + other.scalar, gamma, gamma_n);
        }
        group.store({group.load(moves).vector + sum}, moves);
      });
      for (const Contact& contact : near.contacts(chunk)) {
        const Float3 impulse = -betas[listed(contact.solid)] * layer_adhesion(contact.distance) * contact.normal;
        moves[contact.slot].vector += impulse;
        reactions::add(tally, contact, impulse);
      }
    });
  }

  void find_normals() {
    const Near<Target> near = near_.view();
    Quad* sites = near_.room(weighed_sites_);
    Quad* normals = near_.room(normals_);
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      for (int i = chunk.first; i < chunk.padded_last(); ++i)
        sites[i] = {{near.particles.sites[i].vector, near.densities[i]}};
    });
    near_.set().share(sites);
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      chunk.for_each_group([&](Group group) {
        Vector3<Real> sum;
        for (const auto& row : near.rows(group)) sum += 1.0F / row.gather(sites).scalar * packed_gradient::load(row);
        group.store({h * packed_gradient::unit * sum}, normals);
      });
    });
    near_.set().share(normals);
  }

 private:
  const Neighbourhood<Target>& near_;
  ArrayOn<Target, Quad> weighed_sites_;  ///< with rho as the scalar
  ArrayOn<Target, Quad> normals_;
  ArrayOn<Target, float> adhesions_;
};

}  // namespace meniscus::sph::akinci
