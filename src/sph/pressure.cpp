#include "pressure.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::sph {
namespace {

constexpr float relaxation = 0.5F;
constexpr float greatest_momentum = 0.9F;
/// Momentum b allows steps 1 + b times as long. Taking less than that leaves a margin.
constexpr float step_growth = 0.8F;
/// Added to the diagonal, so that a particle in spray takes no huge step.
constexpr float least_stiffness = 0.02F;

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
  const Vec6 wrench =
      2.0 * stacked(contact.gradient.cast<double>(), contact.arm.cross(contact.gradient).cast<double>());
  return std::sqrt(std::max(wrench.dot(motion.bodies[contact.body()].mobility * wrench), 0.0));
}

}  // namespace

PressureSolver::Outcome PressureSolver::solve(Start start, const Limits& limits, Motion& motion) {
  find_step_sizes(motion);
  pushed_.bodies = motion.bodies;
  pushed_.nozzles = motion.nozzles;
  if (start == Start::from_guess) push(motion);
  Outcome outcome;
  do {
    const bool is_pushed = start == Start::from_guess || outcome.iterations > 0;
    outcome.error = relax(outcome.iterations++, limits.counts_expansion, is_pushed ? pushed_ : motion);
    push(motion);
  } while (outcome.iterations < (outcome.error > limits.tolerance ? limits.most_iterations : limits.fewest_iterations));
  guards_.deliver(pushed_.bodies, near_.particles().ranks());
  std::swap(motion, pushed_);
  return outcome;
}

void PressureSolver::make_room() {
  const int slots = near_.particles().slots();
  fit(pushed_.liquid, slots);
  for (auto* field : {&potentials_, &earlier_potentials_, &excesses_, &floors_, &step_sizes_}) fit(*field, slots);
}

void PressureSolver::find_step_sizes(const Motion& motion) {
  std::copy_n(near_.stiffnesses().begin(), near_.particles().count(), step_sizes_.begin());
  if (std::ranges::any_of(motion.bodies, &BodyMotion::is_free)) add_bodies_to_stiffness(motion);
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.last; ++i) step_sizes_[i] = relaxation / (step_sizes_[i] + least_stiffness);
    for (int i = chunk.last; i < chunk.padded_last(); ++i) step_sizes_[i] = 0.0F;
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

/// w = u + d, for the particles and the bodies.
void PressureSolver::push(const Motion& from) {
  const ParticleSet& particles = near_.particles();
  particles.share(potentials_);
  const BothReactions none{Reactions(from), Reactions(from)};
  BothReactions reactions = near_.sum_chunks(none, [&](const Chunk& chunk, BothReactions& part) {
    near_.for_each_group(chunk, [&](int first) { push_pairs(first, from); });
    for (const Contact& contact : near_.contacts(chunk)) {
      if (!contact.feels_pressure()) continue;
      const Vec3f impulse = -2.0F * potentials_[contact.slot] * contact.gradient;
      add(pushed_.liquid[contact.slot], impulse);
      if (contact.is_with_body()) part.pressures.add(contact, impulse);
    }
    for (const Contact& contact : near_.contacts(chunk)) keep_out(contact, part.guards);
  });
  pushed_.bodies = from.bodies;
  reactions.pressures.deliver(pushed_.bodies, particles.ranks());
  guards_ = std::move(reactions.guards);
}

void PressureSolver::push_pairs(int first, const Motion& from) {
  const Real own = lanes::load<Real>(&potentials_[first]);
  Real3 sum;
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    sum += plain_push(packed_gradient::load(row), own, lanes::gather(potentials_.data(), row.neighbours));
  }
  lanes::store_quads({lanes::load_quads(&from.liquid[first]).vector - packed_gradient::unit * sum},
                     &pushed_.liquid[first]);
}

// Pressure alone lets a fast or a lone particle through a solid. This stops it at the clearance, or where it is.
void PressureSolver::keep_out(const Contact& contact, Reactions& guards) {
  if (!contact.feels_pressure()) return;
  Quad& motion = pushed_.liquid[contact.slot];
  const float approach = -(vector_of(motion) - pushed_.of_solid_at(contact)).dot(contact.normal);
  const float excess = approach - std::max(contact.distance - clearance, 0.0F);
  if (excess <= 0.0F) return;
  add(motion, excess * contact.normal);
  guards.add(contact, excess * contact.normal, 1.0F);
}

// Projected Jacobi with a heavy ball:  P <- max(floor, P + 0.5 (1 + 0.8 b) r / D + b (P - P_earlier)),  b = k / (k +
// 3).
double PressureSolver::relax(int iteration, bool counts_expansion, Motion& motion) {
  constexpr float whole = 0x1p25F;  // residuals are summed as integers, so in no order
  const ParticleSet& particles = near_.particles();
  const float momentum = std::min(static_cast<float>(iteration) / static_cast<float>(iteration + 3), greatest_momentum);
  particles.share(motion.liquid);
  const std::int64_t total = near_.sum_chunks(std::int64_t{0}, [&](const Chunk& chunk, std::int64_t& part) {
    const ChunkValues by_solids = compression_by_solids(chunk, motion);
    near_.for_each_group(chunk, [&](int first) {
      const auto of = [first](const std::vector<float>& field) { return lanes::load<Real>(&field[first]); };
      const Real residual =
          of(excesses_) + compression_by_pairs(first, motion) + lanes::load<Real>(&by_solids[first - chunk.first]);
      const Real potential = of(potentials_);
      const Real stride = (1.0F + step_growth * momentum) * of(step_sizes_) * residual;
      const Real next = lanes::max(potential + stride + momentum * (potential - of(earlier_potentials_)), of(floors_));
      lanes::store(potential, &earlier_potentials_[first]);
      lanes::store(next, &potentials_[first]);
      const Real miss = counts_expansion ? lanes::abs(residual) : lanes::positive_part(residual);
      const Real error = next > of(floors_) ? lanes::min(miss, lanes::all(1.0F)) : Real{};
      part += lanes::sum(lanes::truncated(whole * error));
    });
  });
  const auto count = static_cast<double>(std::max<std::int64_t>(particles.count_over_ranks(), 1));
  return static_cast<double>(particles.ranks().sum(total)) / (whole * count);
}

PressureSolver::ChunkValues PressureSolver::compression_by_solids(const Chunk& chunk, const Motion& motion) const {
  ChunkValues compressions = {};
  for (const Contact& contact : near_.contacts(chunk)) {
    if (!contact.feels_pressure()) continue;
    const Vec3f relative = vector_of(motion.liquid[contact.slot]) - motion.of_solid_at(contact);
    compressions[contact.slot - chunk.first] += 2.0F * contact.gradient.dot(relative);
  }
  return compressions;
}

Real PressureSolver::compression_by_pairs(int first, const Motion& motion) const {
  const Quad* moves = motion.liquid.data();
  const Real3 own_move = lanes::load_quads(moves + first).vector;
  Real sum = {};
  for (const PairRow& row : near_.rows(first)) {
    row.fetch_ahead();
    sum += compression(packed_gradient::load(row), own_move - lanes::gather(moves, row.neighbours).vector);
  }
  return packed_gradient::unit * sum;
}

}  // namespace meniscus::sph
