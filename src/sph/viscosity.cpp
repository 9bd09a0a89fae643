#include "viscosity.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/core/error.hpp"

namespace meniscus::sph {
namespace {

/// Artificial viscosity for a pair's rate of strain. It calms impacts, and fades with the spacing squared.
constexpr float damping = 0.2F;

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
  // The artificial part is Monaghan's (2005):  10 nu_a s grad W,  with s = u_ij . x_ij / (r^2 + 0.01) and nu_a = 0.2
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

template <class Term>
double Viscosity::sum(const Term& term) const {
  FixedSum total = near_.sum_chunks(FixedSum{}, [&](const Chunk& chunk, FixedSum& part) {
    for (int i = chunk.first; i < chunk.last; ++i) part += term(i);
  });
  total.join(near_.particles().ranks());
  return total.value();
}

// Solves  m (u - u_forced) = viscous forces of u.
void Viscosity::diffuse_thick(double nu, Motion& motion) {
  fit(forces_, motion.liquid.size());
  std::swap(motion.liquid, residuals_);  // from the remembered guess
  const std::vector<Vec6> on_bodies = find_forces(nu, motion);
  near_.particles().for_each([&](int i) { add(residuals_[i], vector_of(forces_[i]) - vector_of(motion.liquid[i])); });
  solve(nu, motion, on_bodies);
}

// Conjugate gradients, with the mobilities as the preconditioner. The residuals are scaled to 1 for the fixed-point
// sums.
void Viscosity::solve(double nu, Motion& solution, std::vector<Vec6> body_residuals) {
  constexpr double tolerance = 1e-3;
  constexpr int most_iterations = 2000;
  const ParticleSet& particles = near_.particles();
  const std::size_t bodies = solution.bodies.size();
  double scale = longest(particles, residuals_);
  for (std::size_t b = 0; b < bodies; ++b) {
    solution.bodies[b].impulse += body_residuals[b];
    scale = std::max(scale, std::sqrt(body_residuals[b].dot(solution.bodies[b].mobility * body_residuals[b])));
  }
  if (scale < 1e-20) return;

  fit(direction_.liquid, particles.slots());
  std::ranges::fill(direction_.liquid, Quad{});
  direction_.bodies.assign(bodies, {});  // each one's `impulse` is its inertia times its displacement
  const auto squared_residual = [&](double of_liquid) {
    for (std::size_t b = 0; b < bodies; ++b) {
      of_liquid += body_residuals[b].dot(solution.bodies[b].mobility * body_residuals[b]);
    }
    return of_liquid;
  };
  for (Vec6& residual : body_residuals) residual /= scale;
  double squared = squared_residual(sum([&](int i) {
    residuals_[i] = quad_of(vector_of(residuals_[i]) / static_cast<float>(scale));
    return vector_of(residuals_[i]).squaredNorm();
  }));
  const double goal = square(tolerance) * squared;
  double earlier = squared;
  for (int iteration = 0; !(squared <= goal); ++iteration) {
    if (iteration == most_iterations || std::isnan(squared)) throw StepError("the viscous solve does not converge");
    const auto beta = static_cast<float>(squared / earlier);
    particles.for_each([&](int i) {
      direction_.liquid[i] = quad_of(vector_of(residuals_[i]) + beta * vector_of(direction_.liquid[i]));
    });
    for (std::size_t b = 0; b < bodies; ++b) {
      BodyMotion& body = direction_.bodies[b];
      body.impulse = body_residuals[b] + beta * body.impulse;
      body.displacement = solution.bodies[b].mobility * body.impulse;
    }
    const std::vector<Vec6> on_bodies = find_forces(nu, direction_);
    const auto image = [&](int i) -> Vec3f { return vector_of(direction_.liquid[i]) - vector_of(forces_[i]); };
    double curvature = sum([&](int i) { return vector_of(direction_.liquid[i]).dot(image(i)); });
    for (std::size_t b = 0; b < bodies; ++b) {
      curvature += direction_.bodies[b].displacement.dot(direction_.bodies[b].impulse - on_bodies[b]);
    }
    const auto alpha = static_cast<float>(squared / curvature);
    for (std::size_t b = 0; b < bodies; ++b) {
      solution.bodies[b].displacement += scale * alpha * direction_.bodies[b].displacement;
      solution.bodies[b].impulse += scale * alpha * on_bodies[b];
      body_residuals[b] -= alpha * (direction_.bodies[b].impulse - on_bodies[b]);
    }
    earlier = squared;
    squared = squared_residual(sum([&](int i) {
      add(solution.liquid[i], static_cast<float>(scale) * alpha * vector_of(direction_.liquid[i]));
      add(residuals_[i], -alpha * image(i));
      return vector_of(residuals_[i]).squaredNorm();
    }));
  }
}

}  // namespace meniscus::sph
