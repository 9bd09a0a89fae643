#include "meniscus/sph/sph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "body_motion.hpp"
#include "conversions.hpp"
#include "device_choice.hpp"
#include "meniscus/core/error.hpp"
#include "plumbing.hpp"
#include "results.hpp"
#include "seeding.hpp"
#include "step_control.hpp"
#include "translation.hpp"

namespace meniscus::sph {
namespace {

/// In spacings. A longer move could take a particle into a solid that it has not yet seen.
constexpr double longest_move = guarded_distance - clearance;

class Dfsph : public Model {
 public:
  Dfsph(const Case& setup, const Communicator& ranks, Timers& timers) : setup_(setup), ranks_(ranks), timers_(timers) {}

  void start(const StopCheck&) override;
  void load(const StateReader& reader) override {
    take(load_particles(reader));
    state_ = load_state(reader, setup_);
    look_around();
  }
  void save(StateWriter& writer) const override { save_state(*state_, flow_->particles(), writer); }

  double suggested_step(double time) const override;
  void advance(double time, double dt) override;

  Report report() const override { return make_report(observed(), liquid_); }
  std::vector<Frame> frames() const override { return state_ ? make_frames(observed()) : std::vector<Frame>(); }

 private:
  Observed observed() const { return {setup_, *state_, *flow_, *territory_}; }
  double usual_step() const { return stable_step(setup_, top_speed(liquid_.max_speed, state_->bodies), liquid_.head); }
  Forcing forcing(double time, const Units& units, const BodyStep& bodies) const;

  void check_room() const;
  void check_moves(const Forcing& forcing) const;
  void check_density(const Outcome& outcome) const;
  void keep_bodies(std::vector<RigidBody> moved, double dt);
  void look_around();

  void take(std::vector<Particle> particles);
  void find_initial_forces();

  const Case& setup_;
  Communicator ranks_;
  Timers& timers_;
  Plumbing plumbing_{setup_};
  std::optional<SharedTerritory> territory_;
  std::unique_ptr<Flow> flow_;
  std::optional<State> state_;
  Survey liquid_;
};

/// One step of divergence-free SPH (Bender and Koschier 2017), in which the particles carry their pressure, and the
/// density solve changes no velocity. The state changes only once nothing can fail.
void Dfsph::advance(double time, double dt) {
  const Units units = units_of(setup_, dt);
  const BodyStep bodies(setup_, driven(setup_, state_->bodies, time, time + dt), time, {units});
  check_room();
  Forcing forces = forcing(time, units, bodies);
  forces.strokes = plumbing_.strokes(*state_, *flow_, time, units);

  // u = v dt + dt^2 (g + a_tension + a_viscous - grad p / rho); then p += phi, until D rho / Dt = 0
  const Outcome divergence = flow_->accelerate(forces);
  bodies.collide(flow_->body_motions());
  check_moves(forces);
  const Outcome density = flow_->even_out(units);  // w = u + delta, until rho = rho_0 after the move
  check_density(density);

  keep_bodies(driven(setup_, bodies.moved(flow_->body_motions()), time + dt, time + dt), dt);
  const Traffic traffic = plumbing_.run_nozzles(*state_, *flow_, *territory_, time, units);
  state_->particles_removed += flow_->move(units, traffic);  // x += w
  state_->gravity = setup_.gravity(time + dt);
  state_->last_step = dt;
  state_->iterations = divergence.iterations + density.iterations;
  state_->density_error = density.error;
  look_around();
}

double Dfsph::suggested_step(double) const {
  constexpr double fastest_growth = 1.2;
  return state_->last_step > 0.0 ? std::min(usual_step(), fastest_growth * state_->last_step) : usual_step();
}

Forcing Dfsph::forcing(double time, const Units& units, const BodyStep& bodies) const {
  Forcing forces = forcing_of(setup_, time, units);
  forces.usual_share = std::min(units.time / usual_step(), 1.0);
  forces.bodies = bodies.coasting();
  forces.body_falls = bodies.falls();
  return forces;
}

void Dfsph::check_room() const {
  const double compression = flow_->mean_compression();
  if (compression < 0.02 + 10.0 * setup_.sph.density_tolerance) return;
  throw RunError(fmt::format("the liquid has no room, and is compressed by {:.2g}%; leave some of the tank empty",
                             100.0 * compression));
}

void Dfsph::check_moves(const Forcing& forcing) const {
  const BodyUnits units = {forcing.units};
  Largest move{flow_->longest_move()};
  for (std::size_t b = 0; b < state_->bodies.size(); ++b) {
    const Vec6 displacement = eigen(flow_->body_motions()[b].displacement).cwiseProduct(units.displacement());
    move.include(state_->bodies[b].reach_of(displacement) / units.length);
  }
  for (const Float3& stroke : forcing.strokes) move.include(stroke.norm());
  if (move.value <= longest_move) return;
  throw StepError(fmt::format("at {:.3g} m/s the flow crosses more than {} spacings in a step",
                              move.value * units.speed(), longest_move));
}

void Dfsph::check_density(const Outcome& outcome) const {
  if (outcome.error <= setup_.sph.density_tolerance) return;
  throw StepError(
      fmt::format("the liquid is still compressed by {:.2g} after {} iterations; it may have no room, or "
                  "sph.density_tolerance may be too small",
                  outcome.error, outcome.iterations));
}

// The liquid feels a free body's acceleration as a mean over a few steps, or a light one would rattle.
void Dfsph::keep_bodies(std::vector<RigidBody> moved, double dt) {
  constexpr double free_share = 0.3;
  for (std::size_t b = 0; b < moved.size(); ++b) {
    const Vec6 acceleration = (moved[b].velocity - state_->bodies[b].velocity) / dt;
    for (int k = 0; k < 6; ++k) {
      double& kept = state_->body_accelerations[b][k];
      kept += (moved[b].locked[k] ? 1.0 : free_share) * (acceleration[k] - kept);
    }
  }
  state_->bodies = std::move(moved);
}

void Dfsph::look_around() {
  const auto timed = timers_.time("neighbours");
  flow_->look_around(scene_of(setup_, *state_));
  liquid_ = survey(*flow_, setup_);
}

void Dfsph::take(std::vector<Particle> particles) {
  state_.reset();
  flow_.reset();
  flow_ = make_flow(setup_, territory_.emplace(ranks_, setup_.domain.cells), std::move(particles), timers_);
}

void Dfsph::start(const StopCheck&) {
  constexpr int most_spreadings = 10;
  std::vector<RigidBody> bodies = initial_bodies(setup_);
  take(seed_particles(setup_, bodies, ranks_));
  if (flow_->count_over_ranks() == 0 && !setup_.initial.empty()) {
    throw RunError("the initial liquid is smaller than a particle, or lies inside the solids; use a finer spacing");
  }
  state_.emplace(setup_, std::move(bodies));
  look_around();
  for (int round = 0; round < most_spreadings && flow_->spread_crowded_particles(); ++round) look_around();
  find_initial_forces();
}

// Trial steps from rest give the pressure and the forces at time 0, and carry the exposure inwards.
void Dfsph::find_initial_forces() {
  const BodyUnits units = {units_of(setup_, stable_step(setup_, 0.0, liquid_.head))};
  std::vector<RigidBody> resting = state_->bodies;
  for (RigidBody& body : resting) body.velocity.setZero();
  for (int trial = 0; trial < trial_steps; ++trial) {
    flow_->try_step(forcing(0.0, units, BodyStep(setup_, resting, 0.0, units)));
    for (std::size_t b = 0; b < resting.size(); ++b) {
      resting[b].liquid_force = eigen(flow_->body_motions()[b].impulse).cwiseProduct(units.wrench());
      state_->bodies[b].liquid_force = resting[b].liquid_force;
    }
    look_around();
  }
}

}  // namespace
}  // namespace meniscus::sph

namespace meniscus {

std::unique_ptr<Model> make_sph_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  return std::make_unique<sph::Dfsph>(setup, ranks, timers);
}

}  // namespace meniscus
