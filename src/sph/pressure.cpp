#include "pressure.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::sph {
namespace {

constexpr float relaxation = 0.5F;
constexpr float greatest_momentum = 0.9F;
/// Momentum b allows steps 1 + b times as long. Taking less than that leaves a margin.
constexpr float step_growth = 0.8F;
/// With fewer neighbours than this, a particle is in spray, on the surface, or pinned against a solid.
constexpr float full_neighbourhood = 20.0F;

struct BothReactions {
  Reactions pressures;
  Reactions guards;

  void operator+=(const BothReactions& other) {
    pressures += other.pressures;
    guards += other.guards;
  }
};

/// How far a unit pressure at a contact moves its body, in the norm of the body's inertia.
double leverage(const Contact& contact, const Motion& motion) {
  const Vec6 wrench = stacked(contact.gradient.cast<double>(), contact.arm.cross(contact.gradient).cast<double>());
  return std::sqrt(std::max(wrench.dot(motion.bodies[contact.body()].mobility * wrench), 0.0));
}

}  // namespace

PressureSolver::Outcome PressureSolver::solve(Goal goal, const Limits& limits, std::vector<float>& pressures,
                                              Motion& motion) {
  goal_ = goal;
  relief_ = static_cast<float>(limits.relief);
  load(pressures);
  find_step_sizes(motion);
  if (goal == Goal::divergence) keep_guess_where_compressed(motion);
  const int fewest_iterations = goal == Goal::divergence ? 1 : 2;
  pushed_.bodies = motion.bodies;
  push(motion);
  Outcome outcome;
  do {
    outcome.error = relax(outcome.iterations++);
    push(motion);
  } while (outcome.iterations < (outcome.error > limits.tolerance ? limits.iterations : fewest_iterations));
  near_.particles().for_each([&](int i) { pressures[i] = loaded_sites_[i].w; });
  hand_over(motion);
  return outcome;
}

void PressureSolver::apply(const std::vector<float>& pressures, Motion& motion) {
  goal_ = Goal::divergence;  // which does not keep particles out of solids
  load(pressures);
  push(motion);
  hand_over(motion);
}

void PressureSolver::load(const std::vector<float>& pressures) {
  const ParticleSet& particles = near_.particles();
  fit(loaded_sites_, particles.slots());
  fit(earlier_pressures_, particles.slots());
  fit(pushed_.liquid, particles.slots());
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.padded_last(); ++i) {
      loaded_sites_[i] = particles.sites()[i];
      loaded_sites_[i].w = earlier_pressures_[i] = i < chunk.last ? pressures[i] : 0.0F;
    }
  });
}

void PressureSolver::find_step_sizes(const Motion& motion) {
  fit(step_sizes_, near_.particles().slots());
  std::copy_n(near_.stiffnesses().begin(), near_.particles().count(), step_sizes_.begin());
  if (std::ranges::any_of(motion.bodies, &BodyMotion::is_free)) add_bodies_to_stiffness(motion);
  const float fewest_neighbours = goal_ == Goal::divergence ? full_neighbourhood : -HUGE_VALF;
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.padded_last(); ++i) {
      const bool takes_part =
          i < chunk.last && step_sizes_[i] > 1e-6F && near_.neighbour_counts()[i] >= fewest_neighbours;
      step_sizes_[i] = takes_part ? relaxation / step_sizes_[i] : 0.0F;
    }
  });
}

// A free body couples all the particles that touch it. Half of Gershgorin's bound on that keeps the iteration stable.
void PressureSolver::add_bodies_to_stiffness(const Motion& motion) {
  FixedSums totals = near_.sum_chunks(FixedSums(motion.bodies.size()), [&](const Chunk& chunk, FixedSums& sums) {
    for (const Contact& contact : near_.contacts(chunk)) {
      if (contact.is_with_body()) sums[contact.body()] += leverage(contact, motion);
    }
  });
  totals.join(near_.particles().ranks());
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (const Contact& contact : near_.contacts(chunk)) {
      if (!contact.is_with_body()) continue;
      step_sizes_[contact.slot] += static_cast<float>(0.5 * leverage(contact, motion) * totals[contact.body()].value());
    }
  });
}

void PressureSolver::keep_guess_where_compressed(Motion& motion) {
  near_.particles().share(motion.liquid);
  near_.for_each_chunk([&](const Chunk& chunk) {
    const ChunkValues by_solids = compression_by_solids(chunk, motion);
    near_.for_each_group(chunk, [&](int first) {
      const Real compression = compression_by_pairs(first, motion) + lanes::load<Real>(&by_solids[first - chunk.first]);
      const lanes::Int keeps = (compression > 0.0F) & (lanes::load<Real>(&step_sizes_[first]) > 0.0F);
      const Real pressure = keeps ? lanes::load<Real>(&earlier_pressures_[first]) : Real{};
      lanes::store(pressure, &earlier_pressures_[first]);
      for (int lane = 0; lane < lanes::width; ++lane) loaded_sites_[first + lane].w = pressure[lane];
    });
  });
}

/// w = u + d, for the particles and the bodies.
void PressureSolver::push(const Motion& from) {
  const ParticleSet& particles = near_.particles();
  particles.share(loaded_sites_);
  const BothReactions none{Reactions(from), Reactions(from)};
  BothReactions reactions = near_.sum_chunks(none, [&](const Chunk& chunk, BothReactions& part) {
    near_.for_each_group(chunk, [&](int first) { push_pairs(first, from); });
    for (const Contact& contact : near_.contacts(chunk)) {
      if (contact.distance >= guarded_distance) continue;
      const Vec3f impulse = -loaded_sites_[contact.slot].w * contact.gradient;
      add(pushed_.liquid[contact.slot], impulse);
      if (contact.is_with_body()) part.pressures.add(contact, impulse);
    }
    if (goal_ != Goal::density) return;
    for (const Contact& contact : near_.contacts(chunk)) keep_out(contact, part.guards);
  });
  pushed_.bodies = from.bodies;
  reactions.pressures.deliver(pushed_.bodies, particles.ranks());
  guards_ = std::move(reactions.guards);
}

void PressureSolver::push_pairs(int first, const Motion& from) {
  const Quad* sites = loaded_sites_.data();
  const lanes::Quads own = lanes::load_quads(sites + first);
  Real3 sum;
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    const lanes::Quads other = lanes::gather(sites, row.neighbours);
    sum += (own.scalar + other.scalar) * row.weight() * site::steps_between(own.vector, other.vector);
  }
  lanes::store_quads({lanes::load_quads(&from.liquid[first]).vector - site::resolution * sum}, &pushed_.liquid[first]);
}

// Pressure alone lets a fast or a lone particle through a solid. This stops it at the clearance, or where it is.
void PressureSolver::keep_out(const Contact& contact, Reactions& guards) {
  if (contact.distance >= guarded_distance) return;
  Quad& motion = pushed_.liquid[contact.slot];
  const float approach = -(vector_of(motion) - solid_displacement(contact, pushed_.bodies)).dot(contact.normal);
  const float excess = approach - std::max(contact.distance - clearance, 0.0F);
  if (excess <= 0.0F) return;
  add(motion, excess * contact.normal);
  guards.add(contact, excess * contact.normal, 1.0F);
}

void PressureSolver::hand_over(Motion& motion) {
  if (goal_ == Goal::density) guards_.deliver(pushed_.bodies, near_.particles().ranks());
  std::swap(motion, pushed_);
}

// Projected Jacobi with a heavy ball:  P <- max(0, P + 0.5 (1 + 0.8 b) r / D + b (P - P_earlier)),  b = k / (k + 3).
double PressureSolver::relax(int iteration) {
  constexpr float whole = 0x1p25F;  // compressions are summed as integers, so in no order
  const ParticleSet& particles = near_.particles();
  const float momentum = std::min(static_cast<float>(iteration) / static_cast<float>(iteration + 3), greatest_momentum);
  particles.share(pushed_.liquid);
  const std::int64_t total = near_.sum_chunks(std::int64_t{0}, [&](const Chunk& chunk, std::int64_t& part) {
    const ChunkValues by_solids = compression_by_solids(chunk, pushed_);
    near_.for_each_group(chunk, [&](int first) {
      Real compression = compression_by_pairs(first, pushed_) + lanes::load<Real>(&by_solids[first - chunk.first]);
      if (goal_ == Goal::density)
        compression += lanes::min(lanes::load<Real>(&near_.densities()[first]) - 1.0F, lanes::all(relief_));
      const Real step_size = lanes::load<Real>(&step_sizes_[first]);
      const Real pressure = lanes::load_quads(&loaded_sites_[first]).scalar;
      const Real inertia = momentum * (pressure - lanes::load<Real>(&earlier_pressures_[first]));
      const Real next =
          lanes::positive_part(pressure + (1.0F + step_growth * momentum) * step_size * compression + inertia);
      lanes::store(pressure, &earlier_pressures_[first]);
      for (int lane = 0; lane < lanes::width; ++lane) loaded_sites_[first + lane].w = next[lane];
      const Real error = step_size > 0.0F ? lanes::positive_part(lanes::min(compression, lanes::all(1.0F))) : Real{};
      part += lanes::sum(lanes::truncated(whole * error));
    });
  });
  const auto count = static_cast<double>(std::max<std::int64_t>(particles.count_over_ranks(), 1));
  return static_cast<double>(particles.ranks().sum(total)) / (whole * count);
}

PressureSolver::ChunkValues PressureSolver::compression_by_solids(const Chunk& chunk, const Motion& motion) const {
  ChunkValues compressions = {};
  for (const Contact& contact : near_.contacts(chunk)) {
    if (contact.distance >= guarded_distance) continue;
    const Vec3f relative = vector_of(motion.liquid[contact.slot]) - solid_displacement(contact, motion.bodies);
    compressions[contact.slot - chunk.first] += contact.gradient.dot(relative);
  }
  return compressions;
}

Real PressureSolver::compression_by_pairs(int first, const Motion& motion) const {
  const Quad* sites = near_.particles().sites();
  const Quad* moves = motion.liquid.data();
  const Real3 own_site = lanes::load_quads(sites + first).vector;
  const Real3 own_move = lanes::load_quads(moves + first).vector;
  Real sum = {};
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    const Real3 x = site::steps_between(own_site, lanes::gather(sites, row.neighbours).vector);
    sum += row.weight() * x.dot(own_move - lanes::gather(moves, row.neighbours).vector);
  }
  return site::resolution * sum;
}

}  // namespace meniscus::sph
