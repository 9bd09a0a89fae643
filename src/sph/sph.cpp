#include "meniscus/sph/sph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "body_motion.hpp"
#include "carried_pressure.hpp"
#include "meniscus/core/error.hpp"
#include "plumbing.hpp"
#include "pressure.hpp"
#include "results.hpp"
#include "seeding.hpp"
#include "step_control.hpp"
#include "tension.hpp"
#include "viscosity.hpp"

namespace meniscus::sph {
namespace {

using Start = PressureSolver::Start;

/// In spacings. A longer move could take a particle into a solid that it has not yet seen.
constexpr double longest_move = guarded_distance - clearance;

class Dfsph : public Model {
 public:
  Dfsph(const Case& setup, const Communicator& ranks, Timers& timers) : setup_(setup), ranks_(ranks), timers_(timers) {}

  void start(const StopCheck&) override;
  void load(const StateReader& reader) override {
    state_ = load_state(reader, setup_, ranks_);
    look_around();
  }
  void save(StateWriter& writer) const override { save_state(*state_, writer); }

  double suggested_step(double time) const override;
  void advance(double time, double dt) override;

  Report report() const override { return make_report(*state_, gradients_, liquid_, setup_); }
  std::vector<Frame> frames() const override {
    return state_ ? make_frames(*state_, near_, setup_) : std::vector<Frame>();
  }

 private:
  double diffusion(const Units& units) const { return setup_.liquid.viscosity / units.viscosity(); }

  void coast(double time, const Units& units, const BodyStep& bodies);
  void stand_still(std::vector<BodyMotion> bodies);
  void apply_forces(double time, const Units& units, const BodyStep& bodies);
  void apply_inviscid_forces(double time, const Units& units, const BodyStep& bodies);
  PressureSolver::Outcome correct_divergence_error(const PressureSolver::Limits& limits, const Units& units);
  void add_regularising_shifts(const Units& units);
  PressureSolver::Outcome correct_density_error();
  void check_room() const;
  void check_moves(const Units& units) const;
  void keep_particles(const Units& units);
  void keep_bodies(std::vector<RigidBody> moved, double dt);
  void move_particles(std::vector<Quad>& moves);
  void look_around();

  void spread_crowded_particles();
  void find_initial_forces();

  const Case& setup_;
  Communicator ranks_;
  Timers& timers_;
  std::optional<State> state_;

  // What follows from the state.
  Neighbourhood near_{setup_};
  Gradients gradients_{setup_, near_};
  Momentum momentum_{setup_, near_};
  Survey liquid_;

  // A step's work.
  CarriedPressure carried_{setup_, near_, gradients_};
  PressureSolver solver_{near_};
  Viscosity viscosity_{setup_, near_, gradients_};
  std::unique_ptr<Tension> tension_ = make_tension(setup_, near_);
  Plumbing plumbing_{setup_};
  Motion motion_;                 ///< the velocities times the step
  Motion moves_;                  ///< those, and the shifts that keep the particles in order
  std::vector<float> pressures_;  ///< Pa
};

/// One step of divergence-free SPH (Bender and Koschier 2017), in which the particles carry their pressure, and the
/// density solve changes no velocity. The state changes only once nothing can fail.
void Dfsph::advance(double time, double dt) {
  const Units units(setup_, dt);
  const BodyStep bodies(setup_, driven(setup_, state_->bodies, time, time + dt), time, units);
  const PressureSolver::Limits limits = {.tolerance = setup_.sph.divergence_tolerance,
                                         .fewest_iterations = 4,
                                         .most_iterations = 100,
                                         .counts_expansion = true};
  check_room();

  coast(time, units, bodies);         // u = v dt
  apply_forces(time, units, bodies);  // u += dt^2 (g + a_tension + a_viscous - grad p / rho)
  const auto divergence = correct_divergence_error(limits, units);  // p += phi, until D rho / Dt = 0
  bodies.collide(motion_.bodies);
  check_moves(units);
  add_regularising_shifts(units);                // w = u + delta
  const auto density = correct_density_error();  // until rho = rho_0 after the move

  keep_bodies(driven(setup_, bodies.moved(motion_.bodies), time + dt, time + dt), dt);
  const Plumbing::Traffic traffic = plumbing_.run_nozzles(*state_, time, units);
  keep_particles(units);
  state_->gravity = setup_.gravity(time + dt);
  state_->last_step = dt;
  state_->iterations = divergence.iterations + density.iterations;
  state_->density_error = density.error;
  move_particles(moves_.liquid);  // x += w
  plumbing_.exchange(traffic, *state_);
  look_around();
}

double Dfsph::suggested_step(double) const {
  constexpr double fastest_growth = 1.2;
  const double step = stable_step(setup_, top_speed(liquid_.max_speed, state_->bodies), liquid_.head);
  return state_->last_step > 0.0 ? std::min(step, fastest_growth * state_->last_step) : step;
}

void Dfsph::coast(double time, const Units& units, const BodyStep& bodies) {
  const ParticleSet& particles = state_->particles;
  fit(motion_.liquid, particles.slots());
  const double scale = 1.0 / units.speed();
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.padded_last(); ++i) {
      motion_.liquid[i] = quad_of((scale * particles[i].velocity.cast<double>()).cast<float>());
    }
  });
  motion_.bodies = bodies.coasting();
  motion_.nozzles = plumbing_.strokes(*state_, near_, time, units);
}

void Dfsph::stand_still(std::vector<BodyMotion> bodies) {
  const int slots = state_->particles.slots();
  motion_ = {std::vector<Quad>(slots), std::move(bodies)};
  for (BodyMotion& body : motion_.bodies) body.displacement.setZero();
}

// A thick liquid resists only what the pressure leaves of the other forces, so its viscosity comes last.
void Dfsph::apply_forces(double time, const Units& units, const BodyStep& bodies) {
  const double nu = diffusion(units);
  const bool is_thin = nu <= Viscosity::explicit_limit;
  if (!is_thin) viscosity_.remember(motion_);
  apply_inviscid_forces(time, units, bodies);
  const auto timed = timers_.time("viscosity");
  if (!is_thin) return viscosity_.diffuse_thick(nu, motion_);
  const double usual_step = stable_step(setup_, top_speed(liquid_.max_speed, state_->bodies), liquid_.head);
  viscosity_.diffuse_thin(nu, std::min(units.time / usual_step, 1.0), units, motion_);
  viscosity_.drag_thin(nu, motion_);
}

void Dfsph::apply_inviscid_forces(double time, const Units& units, const BodyStep& bodies) {
  const Vec3f fall = (setup_.gravity.mean(time, time + units.time) / units.acceleration()).cast<float>();
  state_->particles.for_each([&](int i) { add(motion_.liquid[i], fall); });
  bodies.add_forces(motion_.bodies);
  {
    const auto timed = timers_.time("tension");
    tension_->apply(time, units, motion_);
  }
  const auto timed = timers_.time("pressure");
  carried_.apply(state_->bodies, units, momentum_, motion_);
}

// The pressure may fall to zero. Spray may close up until it is nearly as dense as the surface.
PressureSolver::Outcome Dfsph::correct_divergence_error(const PressureSolver::Limits& limits, const Units& units) {
  constexpr float loosest_liquid = 0.8F;
  const auto timed = timers_.time("divergence");
  const auto unit = static_cast<float>(units.pressure());
  solver_.pose([&](int i) {
    return PressureSolver::Row{std::min(near_.densities()[i] - loosest_liquid, 0.0F), -carried_[i] / unit};
  });
  const auto outcome = solver_.solve(Start::from_zero, limits, motion_);
  fit(pressures_, state_->particles.count());
  state_->particles.for_each([&](int i) { pressures_[i] = carried_[i] + unit * solver_.potential(i); });
  return outcome;
}

void Dfsph::add_regularising_shifts(const Units& units) {
  const auto timed = timers_.time("density");
  const auto scale = static_cast<float>(1.0 / units.speed());
  fit(moves_.liquid, state_->particles.slots());
  near_.for_each_chunk([&](const Chunk& chunk) {
    near_.for_each_group(chunk, [&](int first) {
      const auto [imbalance, theta] = lanes::load_quads(&near_.imbalances()[first]);
      const Real spread = scale * lanes::load_quads(gradients_.strain_rates() + first).scalar;
      lanes::store_quads({regularising_shift(theta, spread, imbalance)}, &moves_.liquid[first]);
    });
  });
  momentum_.balance(moves_.liquid);
  state_->particles.for_each([&](int i) { add(moves_.liquid[i], vector_of(motion_.liquid[i])); });
  moves_.nozzles = motion_.nozzles;
  moves_.bodies = motion_.bodies;
  for (BodyMotion& body : moves_.bodies) body.mobility.setZero();
}

// Inside the liquid the solve also draws particles together, or the liquid would swell with every splash.
PressureSolver::Outcome Dfsph::correct_density_error() {
  constexpr float greatest_relief = 0.02F;
  constexpr float recalled_share = 0.8F;
  const auto timed = timers_.time("density");
  solver_.pose([&](int i) {
    const float excess = lesser(near_.densities()[i] - 1.0F, greatest_relief);
    const float guess = recalled_share * state_->particles[i].crowding;
    if (near_.imbalances()[i].w < 1.0F) return PressureSolver::Row{excess, 0.0F, std::max(guess, 0.0F)};
    return PressureSolver::Row{greater(excess, -greatest_relief), -HUGE_VALF, guess};
  });
  const double tolerance = setup_.sph.density_tolerance;
  const auto outcome = solver_.solve(Start::from_guess, {.tolerance = tolerance, .fewest_iterations = 2}, moves_);
  if (outcome.error > tolerance) {
    throw StepError(
        fmt::format("the liquid is still compressed by {:.2g} after {} iterations; it may have no room, or "
                    "sph.density_tolerance may be too small",
                    outcome.error, outcome.iterations));
  }
  return outcome;
}

void Dfsph::check_room() const {
  const double compression = near_.mean_compression();
  if (compression < 0.02 + 10.0 * setup_.sph.density_tolerance) return;
  throw RunError(fmt::format("the liquid has no room, and is compressed by {:.2g}%; leave some of the tank empty",
                             100.0 * compression));
}

void Dfsph::check_moves(const Units& units) const {
  Largest move{longest(state_->particles, motion_.liquid)};
  for (std::size_t b = 0; b < motion_.bodies.size(); ++b) {
    const Vec6 displacement = motion_.bodies[b].displacement.cwiseProduct(units.displacement());
    move.include(state_->bodies[b].reach_of(displacement) / units.length);
  }
  for (const Vec3f& stroke : motion_.nozzles) move.include(stroke.norm());
  if (move.value <= longest_move) return;
  throw StepError(fmt::format("at {:.3g} m/s the flow crosses more than {} spacings in a step",
                              move.value * units.speed(), longest_move));
}

// A particle that is shifted across the flow takes the pressure of its new place.
void Dfsph::keep_particles(const Units& units) {
  ParticleSet& particles = state_->particles;
  const double speed = units.speed();
  particles.for_each([&](int i) {
    const Vec3f shift = vector_of(moves_.liquid[i]) - vector_of(motion_.liquid[i]);
    Particle& particle = particles[i];
    particle.velocity = (speed * vector_of(motion_.liquid[i]).cast<double>()).cast<float>();
    particle.pressure = std::max(pressures_[i] + vector_of(gradients_.pressure_gradients()[i]).dot(shift), 0.0F);
    particle.cohesive_pressure = static_cast<float>(units.pressure() * tension_->cohesive_pressure(i));
    particle.crowding = solver_.potential(i);
    particle.exposure = gradients_.corrections()[i].w;
  });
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

// A particle that is too close to a solid is eased away without gaining speed, and none leaves the tank.
void Dfsph::move_particles(std::vector<Quad>& moves) {
  constexpr float longest_shift = 0.2F;
  const auto timed = timers_.time("migration");
  ParticleSet& particles = state_->particles;
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (const Contact& contact : near_.contacts(chunk)) {
      if (contact.distance >= clearance) continue;
      add(moves[contact.slot], std::min(clearance - contact.distance, longest_shift) * contact.normal);
    }
    for (int i = chunk.first; i < chunk.last; ++i) {
      Vec3& position = particles[i].position;
      position = within_tank(setup_.domain, position + vector_of(moves[i]).cast<double>());
    }
  });
}

void Dfsph::look_around() {
  {
    const auto timed = timers_.time("migration");
    state_->particles.rearrange();
  }
  const auto timed = timers_.time("neighbours");
  gradients_.begin(*state_);
  near_.update(state_->particles, state_->bodies,
               [&](const Chunk& chunk, const ChunkTensors& moments) { gradients_.find(chunk, moments); });
  gradients_.share();
  momentum_.find_pieces();
  liquid_ = survey(state_->particles, setup_);
}

void Dfsph::start(const StopCheck&) {
  std::vector<RigidBody> bodies = initial_bodies(setup_);
  ParticleSet particles = distribute(seed_particles(setup_, bodies, ranks_), setup_, ranks_);
  if (particles.count_over_ranks() == 0 && !setup_.initial.empty()) {
    throw RunError("the initial liquid is smaller than a particle, or lies inside the solids; use a finer spacing");
  }
  state_.emplace(setup_, std::move(particles), std::move(bodies));
  look_around();
  spread_crowded_particles();
  find_initial_forces();
}

// The lattice does not fit curved solids. Left to the first step, the crowding would turn into speed.
void Dfsph::spread_crowded_particles() {
  constexpr int most_rounds = 10;
  constexpr float crowded = 1.01F;
  constexpr float longest_shift = 0.2F;
  for (int round = 0; round < most_rounds; ++round) {
    const auto densities = std::span(near_.densities()).first(state_->particles.count());
    if (!ranks_.any(std::ranges::any_of(densities, [](float density) { return density > crowded; }))) return;
    stand_still(std::vector<BodyMotion>(setup_.bodies.size()));
    solver_.pose([&](int i) { return PressureSolver::Row{densities[i] - 1.0F, 0.0F}; });
    solver_.solve(Start::from_zero, {setup_.sph.density_tolerance, 2, 100}, motion_);
    state_->particles.for_each([&](int i) {
      const Vec3f shift = vector_of(motion_.liquid[i]);
      motion_.liquid[i] = quad_of(longest_shift / std::max(shift.norm(), longest_shift) * shift);
    });
    move_particles(motion_.liquid);
    look_around();
  }
}

// Trial steps from rest give the pressure and the forces at time 0, and carry the exposure inwards.
void Dfsph::find_initial_forces() {
  constexpr int trials = 6;
  constexpr PressureSolver::Limits limits = {
      .tolerance = 1e-6, .fewest_iterations = 1, .most_iterations = 30, .counts_expansion = true};
  const Units units(setup_, stable_step(setup_, 0.0, liquid_.head));
  std::vector<RigidBody> resting = state_->bodies;
  for (RigidBody& body : resting) body.velocity.setZero();
  ParticleSet& particles = state_->particles;
  for (int trial = 0; trial < trials; ++trial) {
    const BodyStep bodies(setup_, resting, 0.0, units);
    stand_still(bodies.coasting());
    apply_inviscid_forces(0.0, units, bodies);
    correct_divergence_error(limits, units);
    particles.for_each([&](int i) {
      particles[i].pressure = std::max(pressures_[i], 0.0F);
      particles[i].cohesive_pressure = static_cast<float>(units.pressure() * tension_->cohesive_pressure(i));
      particles[i].exposure = gradients_.corrections()[i].w;
    });
    for (std::size_t b = 0; b < resting.size(); ++b) {
      resting[b].liquid_force = motion_.bodies[b].impulse.cwiseProduct(units.wrench());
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
