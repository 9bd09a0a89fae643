#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "motion.hpp"

namespace meniscus::sph {

/// What a pressure solve asks of one particle.
struct Demand {
  float excess;
  float floor;
  float guess = 0.0F;
};

struct SolveLimits {
  double tolerance;  ///< on the mean of the positive residuals
  int fewest_iterations;
  int most_iterations = 1000;
  bool counts_expansion = false;  ///< so do the negative residuals, where P is off its floor
};

enum class Start { from_zero, from_guess };

/// The kernels of `PressureSolver`.
template <class Target>
struct PressurePass {
  using Real = RealOn<Target>;
  using Chunk = ChunkOn<Target>;
  using Group = GroupOn<Target>;

  static constexpr float whole = 0x1p25F;  ///< residuals are summed as integers, so in no order

  Near<Target> near;
  float* potentials;
  float* earlier_potentials;
  float* excesses;
  float* floors;
  float* step_sizes;  ///< 0 for a blank

  /// w = u + d. The tally has the reactions to the pressure, and then those to keeping particles out.
  PORTABLE void push(const Chunk& chunk, const Quad* from, const Moves& to, TallyOn<Target>& tally) const {
    chunk.for_each_group([&](Group group) {
      const Real own = group.load(potentials);
      Vector3<Real> sum;
      for (const auto& row : near.rows(group)) {
        row.fetch_ahead();
        sum += plain_push(packed_gradient::load(row), own, row.gather(potentials));
      }
      group.store({group.load(from).vector - packed_gradient::unit * sum}, to.liquid);
    });
    for (const Contact& contact : near.contacts(chunk)) {
      if (!contact.feels_pressure()) continue;
      const Float3 impulse = -2.0F * potentials[contact.slot] * contact.gradient;
      to.liquid[contact.slot].vector += impulse;
      reactions::add(tally, contact, impulse);
    }
    // Pressure alone lets a fast or a lone particle through a solid. This stops it at the clearance, or where it is.
    for (const Contact& contact : near.contacts(chunk)) {
      if (!contact.feels_pressure()) continue;
      const float excess =
          -to.past_solid_at(contact).dot(contact.normal) - lanes::positive_part(contact.distance - clearance);
      if (excess <= 0.0F) continue;
      to.liquid[contact.slot].vector += excess * contact.normal;
      reactions::add(tally, contact, excess * contact.normal, 1.0F, near.solids.body_count);
    }
  }

  /// Projected Jacobi with a heavy ball b:  P <- max(floor, P + 0.5 (1 + 0.8 b) r / D + b (P - P_earlier)).
  /// It allows steps 1 + b times as long, and taking less than that leaves a margin. Returns the sum of the errors.
  PORTABLE std::int64_t relax(const Chunk& chunk, const Moves& moves, float ball, bool counts_expansion) const {
    PerChunk<Target, float> by_solids = {};
    for (const Contact& contact : near.contacts(chunk)) {
      if (!contact.feels_pressure()) continue;
      by_solids[chunk.place_of(contact.slot)] += 2.0F * contact.gradient.dot(moves.past_solid_at(contact));
    }
    std::int64_t errors = 0;
    chunk.for_each_group([&](Group group) {
      const Real residual = group.load(excesses) + compression_by_pairs(group, moves.liquid) +
                            chunk.place_of(group).load(by_solids.data());
      const Real potential = group.load(potentials);
      const Real floor = group.load(floors);
      const Real stride = (1.0F + 0.8F * ball) * group.load(step_sizes) * residual;
      const Real next = greater(potential + stride + ball * (potential - group.load(earlier_potentials)), floor);
      group.store(potential, earlier_potentials);
      group.store(next, potentials);
      const Real miss = counts_expansion ? lanes::abs(residual) : lanes::positive_part(residual);
      errors += lanes::sum_of_whole_parts(whole * (next > floor ? lesser(miss, 1.0F - Real{}) : Real{}));
    });
    return errors;
  }

  PORTABLE Real compression_by_pairs(Group group, const Quad* moves) const {
    const Vector3<Real> own_move = group.load(moves).vector;
    Real sum = {};
    for (const auto& row : near.rows(group)) {
      row.fetch_ahead();
      sum += compression(packed_gradient::load(row), own_move - row.gather(moves).vector);
    }
    return packed_gradient::unit * sum;
  }

  /// How far a unit pressure at a contact moves its body, in the norm of the body's inertia.
  PORTABLE static double leverage(const Contact& contact, const Moves& moves) {
    const Six wrench = Six{contact.gradient.wide(), contact.arm.cross(contact.gradient).wide()}.scaled(2.0);
    return std::sqrt(lanes::positive_part(wrench.dot(moves.bodies[contact.body()].response_to(wrench))));
  }
};

/// The solver of divergence-free SPH (Bender and Koschier 2017). It finds potentials P, whose pushes
///   d_i = -sum_j (P_i + P_j) grad W - 2 P_i grad psi
/// make the motion w = u + d cancel a given excess of density s. The residual is s + A(w), with the adjoint
///   A(w)_i = sum_j (w_i - w_j) . grad W + 2 grad psi . (w_i - w_solid).
/// Each P has a floor, and where it rests on that the liquid may expand. The pushes also keep the particles out of the
/// solids. Free bodies answer them within each iteration, so they may be far lighter than the liquid.
template <class Target>
class PressureSolver {
 public:
  using Chunk = ChunkOn<Target>;

  explicit PressureSolver(const Neighbourhood<Target>& near) : near_(near) {}

  /// Adds the pushes to `motion`. The kernel demand_of(slot) poses the problem. Collective.
  template <class DemandOf>
  Outcome solve(const DemandOf& demand_of, Start start, const SolveLimits& limits, Motion<Target>& motion) {
    pass_ = {near_.view(),          near_.room(potentials_), near_.room(earlier_potentials_),
             near_.room(excesses_), near_.room(floors_),     near_.room(step_sizes_)};
    const PressurePass<Target> pass = pass_;
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      for (int i = chunk.first; i < chunk.padded_last(); ++i) {
        const Demand demand = i < chunk.last ? demand_of(i) : Demand{0.0F, 0.0F};
        pass.potentials[i] = pass.earlier_potentials[i] = demand.guess;
        pass.excesses[i] = demand.excess;
        pass.floors[i] = demand.floor;
        pass.step_sizes[i] = pass.near.stiffnesses[i];
      }
    });
    return iterate(start, limits, motion);
  }

  /// By slot.
  const float* potentials() const { return potentials_.data(); }

  // The parts of a solve.

  Outcome iterate(Start start, const SolveLimits& limits, Motion<Target>& motion) {
    find_step_sizes(motion);
    near_.room(pushed_.liquid);
    pushed_.bodies = motion.bodies;
    pushed_.strokes = motion.strokes;
    if (start == Start::from_guess) push(motion);
    Outcome outcome;
    do {
      const bool is_pushed = start == Start::from_guess || outcome.iterations > 0;
      outcome.error = relax(outcome.iterations++, limits.counts_expansion, is_pushed ? pushed_ : motion);
      push(motion);
    } while (outcome.iterations <
             (outcome.error > limits.tolerance ? limits.most_iterations : limits.fewest_iterations));
    reactions::deliver(guards_, pushed_.bodies, near_.territory());
    std::swap(motion, pushed_);
    return outcome;
  }

  void find_step_sizes(Motion<Target>& motion) {
    const auto is_free = [](const BodyMotion& body) { return body.is_free(); };
    if (std::any_of(motion.bodies.begin(), motion.bodies.end(), is_free)) add_bodies_to_stiffness(motion.view());
    float* sizes = pass_.step_sizes;
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      constexpr float relaxation = 0.5F;
      constexpr float least_stiffness = 0.02F;  // so that a particle in spray takes no huge step
      for (int i = chunk.first; i < chunk.last; ++i) sizes[i] = relaxation / (sizes[i] + least_stiffness);
      for (int i = chunk.last; i < chunk.padded_last(); ++i) sizes[i] = 0.0F;
    });
  }

  // A free body couples all the particles that touch it. Half of Gershgorin's bound on that keeps the iteration stable.
  void add_bodies_to_stiffness(Moves moves) {
    const PressurePass<Target> pass = pass_;
    std::vector<std::int64_t> sums = near_.tally(fixed_width * pass.near.solids.body_count,
                                                 [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& tally) {
                                                   for (const Contact& contact : pass.near.contacts(chunk)) {
                                                     if (contact.is_with_body())
                                                       add_fixed(tally, contact.body(), pass.leverage(contact, moves));
                                                   }
                                                 });
    const ArrayOn<Target, double> shown(joined_values(sums, near_.territory()));
    const double* totals = shown.data();
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      for (const Contact& contact : pass.near.contacts(chunk)) {
        if (!contact.is_with_body()) continue;
        pass.step_sizes[contact.slot] +=
            static_cast<float>(0.5 * pass.leverage(contact, moves) * totals[contact.body()]);
      }
    });
  }

  void push(const Motion<Target>& from) {
    const PressurePass<Target> pass = pass_;
    const Quad* unpushed = from.liquid.data();
    const Moves to = pushed_.view();
    const std::size_t size = reactions::tally_size(from.bodies.size());
    near_.set().share(pass.potentials);
    std::vector<std::int64_t> both = near_.tally(
        2 * size, [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& tally) { pass.push(chunk, unpushed, to, tally); });
    pushed_.bodies = from.bodies;
    reactions::deliver(std::span(both).first(size), pushed_.bodies, near_.territory());
    guards_.assign(both.begin() + size, both.end());
  }

  /// Returns the mean error.
  double relax(int iteration, bool counts_expansion, Motion<Target>& motion) {
    constexpr float heaviest_ball = 0.9F;
    const float ball = lesser(static_cast<float>(iteration) / static_cast<float>(iteration + 3), heaviest_ball);
    const PressurePass<Target> pass = pass_;
    const Moves moves = motion.view();
    near_.set().share(moves.liquid);
    const std::vector<std::int64_t> total = near_.tally(1, [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& tally) {
      tally.add(0, pass.relax(chunk, moves, ball, counts_expansion));
    });
    const auto count = static_cast<double>(std::max<std::int64_t>(near_.set().count_over_ranks(), 1));
    return static_cast<double>(near_.territory().sum_of(total.front())) / (pass.whole * count);
  }

 private:
  const Neighbourhood<Target>& near_;
  PressurePass<Target> pass_ = {};
  ArrayOn<Target, float> potentials_;
  ArrayOn<Target, float> earlier_potentials_;
  ArrayOn<Target, float> excesses_;
  ArrayOn<Target, float> floors_;
  ArrayOn<Target, float> step_sizes_;
  Motion<Target> pushed_;
  std::vector<std::int64_t> guards_;  ///< the reactions to keeping the particles out, in the last push
};

}  // namespace meniscus::sph
