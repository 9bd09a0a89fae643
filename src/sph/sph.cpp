#include "meniscus/sph/sph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "body_motion.hpp"
#include "meniscus/core/error.hpp"
#include "pressure.hpp"
#include "results.hpp"
#include "seeding.hpp"
#include "step_control.hpp"
#include "tension.hpp"
#include "viscosity.hpp"

namespace meniscus::sph {
namespace {

using Goal = PressureSolver::Goal;

/// For the solves before time 0, which need not converge.
constexpr int starting_iterations = 100;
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

  Report report() const override { return make_report(*state_, liquid_, setup_); }
  std::vector<Frame> frames() const override {
    return state_ ? make_frames(*state_, near_, setup_) : std::vector<Frame>();
  }

 private:
  double diffusion(const Units& units) const { return setup_.liquid.viscosity / units.viscosity(); }

  void coast(const Units& units, const BodyStep& bodies);
  void stand_still(std::vector<BodyMotion> bodies);
  void recall(float Particle::*pressure, double share, const Units& units, std::vector<float>& pressures) const;
  void correct_divergence_error(const Units& units);
  void apply_gravity_and_tension(double time, const Units& units, const BodyStep& bodies);
  void apply_non_pressure_forces(double time, const Units& units, const BodyStep& bodies);
  PressureSolver::Outcome correct_density_error(const Units& units);
  void check_room() const;
  void check_moves(const Units& units) const;
  void keep_velocities(const Units& units);
  void keep_pressures(const Units& units);
  void move_particles();
  void look_around();

  void spread_crowded_particles();
  void find_initial_forces();

  const Case& setup_;
  Communicator ranks_;
  Timers& timers_;
  std::optional<State> state_;

  // What follows from the state.
  Neighbourhood near_{setup_};
  Survey liquid_;

  // A step's work.
  PressureSolver solver_{near_};
  Viscosity viscosity_{setup_, near_};
  std::unique_ptr<Tension> tension_ = make_tension(setup_, near_);
  Motion motion_;
  std::vector<float> divergence_pressures_;
  std::vector<float> density_pressures_;
};

/// One step of divergence-free SPH (Bender and Koschier 2017). The state changes only once nothing can fail.
void Dfsph::advance(double time, double dt) {
  const Units units(setup_, dt);
  const BodyStep bodies(setup_, state_->bodies, time, units);
  check_room();

  coast(units, bodies);                               // u = v dt
  correct_divergence_error(units);                    // until D rho / Dt <= 0
  apply_non_pressure_forces(time, units, bodies);     // u += dt^2 (g + a_tension + a_viscous)
  const auto outcome = correct_density_error(units);  // until rho <= rho_0 after the move
  bodies.collide(motion_.bodies);
  check_moves(units);
  std::vector<RigidBody> moved = bodies.moved(motion_.bodies);

  keep_velocities(units);
  keep_pressures(units);
  state_->bodies = std::move(moved);
  state_->last_step = dt;
  state_->iterations = outcome.iterations;
  state_->density_error = outcome.error;
  move_particles();  // x += u
  look_around();
}

double Dfsph::suggested_step(double) const {
  constexpr double fastest_growth = 1.2;
  const double step = stable_step(setup_, top_speed(liquid_.max_speed, state_->bodies), liquid_.head);
  return state_->last_step > 0.0 ? std::min(step, fastest_growth * state_->last_step) : step;
}

void Dfsph::coast(const Units& units, const BodyStep& bodies) {
  const ParticleSet& particles = state_->particles;
  fit(motion_.liquid, particles.slots());
  const double scale = 1.0 / units.speed();
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.padded_last(); ++i) {
      motion_.liquid[i] = quad_of((scale * particles[i].velocity.cast<double>()).cast<float>());
    }
  });
  motion_.bodies = bodies.coasting();
}

void Dfsph::stand_still(std::vector<BodyMotion> bodies) {
  const int slots = state_->particles.slots();
  motion_ = {std::vector<Quad>(slots), std::move(bodies)};
  for (BodyMotion& body : motion_.bodies) body.displacement.setZero();
  density_pressures_.assign(slots, 0.0F);
  divergence_pressures_.assign(slots, 0.0F);
}

/// A share of the last step's pressures, in this step's units.
void Dfsph::recall(float Particle::*pressure, double share, const Units& units, std::vector<float>& pressures) const {
  const ParticleSet& particles = state_->particles;
  fit(pressures, particles.slots());
  const double scale = share / units.pressure();
  particles.for_each([&](int i) { pressures[i] = static_cast<float>(scale * particles[i].*pressure); });
}

void Dfsph::correct_divergence_error(const Units& units) {
  const auto timed = timers_.time("divergence");
  recall(&Particle::divergence_pressure, 0.5, units, divergence_pressures_);
  solver_.solve(Goal::divergence, {setup_.sph.divergence_tolerance}, divergence_pressures_, motion_);
}

void Dfsph::apply_gravity_and_tension(double time, const Units& units, const BodyStep& bodies) {
  const auto timed = timers_.time("tension");
  const Vec3f fall = (setup_.gravity(0.0) / units.acceleration()).cast<float>();
  state_->particles.for_each([&](int i) { add(motion_.liquid[i], fall); });
  bodies.add_forces(motion_.bodies);
  tension_->apply(time, units, motion_);
}

void Dfsph::apply_non_pressure_forces(double time, const Units& units, const BodyStep& bodies) {
  const auto timed = timers_.time("viscosity");
  const double nu = diffusion(units);
  if (nu <= Viscosity::explicit_limit) {
    viscosity_.diffuse_thin(nu, motion_);
    apply_gravity_and_tension(time, units, bodies);
    viscosity_.drag_thin(nu, motion_);
    return;
  }
  // A thick liquid must resist only what the pressure leaves of the forces, so it borrows the last step's pressure.
  viscosity_.remember(motion_);
  apply_gravity_and_tension(time, units, bodies);
  recall(&Particle::density_pressure, 1.0, units, density_pressures_);
  solver_.apply(density_pressures_, motion_);
  viscosity_.diffuse_thick(nu, motion_);
  recall(&Particle::density_pressure, -1.0, units, density_pressures_);
  solver_.apply(density_pressures_, motion_);
}

PressureSolver::Outcome Dfsph::correct_density_error(const Units& units) {
  const auto timed = timers_.time("density");
  const double tolerance = setup_.sph.density_tolerance;
  recall(&Particle::density_pressure, 0.9, units, density_pressures_);
  const double relief = greatest_relief(setup_, liquid_, state_->bodies, units.time);
  const auto outcome =
      solver_.solve(Goal::density, {.tolerance = tolerance, .relief = relief}, density_pressures_, motion_);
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
  if (move.value <= longest_move) return;
  throw StepError(fmt::format("at {:.3g} m/s the flow crosses more than {} spacings in a step",
                              move.value * units.speed(), longest_move));
}

void Dfsph::keep_velocities(const Units& units) {
  ParticleSet& particles = state_->particles;
  const double speed = units.speed();
  particles.for_each(
      [&](int i) { particles[i].velocity = (speed * vector_of(motion_.liquid[i]).cast<double>()).cast<float>(); });
}

void Dfsph::keep_pressures(const Units& units) {
  ParticleSet& particles = state_->particles;
  const double pressure = units.pressure();
  particles.for_each([&](int i) {
    particles[i].density_pressure = static_cast<float>(pressure * density_pressures_[i]);
    particles[i].divergence_pressure = static_cast<float>(pressure * divergence_pressures_[i]);
    particles[i].cohesive_pressure = static_cast<float>(pressure * tension_->cohesive_pressure(i));
  });
}

// A particle that is too close to a solid is eased away without gaining speed, and none leaves the tank.
void Dfsph::move_particles() {
  constexpr float longest_shift = 0.2F;
  const auto timed = timers_.time("migration");
  ParticleSet& particles = state_->particles;
  const Vec3 lowest = Vec3::Constant(clearance);
  const Vec3 highest = Vec3(setup_.domain.cells[0], setup_.domain.cells[1], setup_.domain.cells[2]) - lowest;
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (const Contact& contact : near_.contacts(chunk)) {
      if (contact.distance >= clearance) continue;
      add(motion_.liquid[contact.slot], std::min(clearance - contact.distance, longest_shift) * contact.normal);
    }
    for (int i = chunk.first; i < chunk.last; ++i) {
      Vec3& position = particles[i].position;
      position = (position + vector_of(motion_.liquid[i]).cast<double>()).cwiseMax(lowest).cwiseMin(highest);
    }
  });
  particles.rearrange();
}

void Dfsph::look_around() {
  const auto timed = timers_.time("neighbours");
  near_.update(state_->particles, state_->bodies);
  liquid_ = survey(state_->particles, setup_);
}

void Dfsph::start(const StopCheck&) {
  std::vector<RigidBody> bodies = initial_bodies(setup_);
  ParticleSet particles = distribute(seed_particles(setup_, bodies, ranks_), setup_, ranks_);
  if (particles.count_over_ranks() == 0 && !setup_.initial.empty()) {
    throw RunError("the initial liquid is smaller than a particle, or lies inside the solids; use a finer spacing");
  }
  state_ = State{std::move(particles), std::move(bodies)};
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
    solver_.solve(Goal::density, {setup_.sph.density_tolerance, starting_iterations}, density_pressures_, motion_);
    state_->particles.for_each([&](int i) {
      const Vec3f shift = vector_of(motion_.liquid[i]);
      motion_.liquid[i] = quad_of(longest_shift / std::max(shift.norm(), longest_shift) * shift);
    });
    move_particles();
    look_around();
  }
}

// A trial step from rest gives the pressure and the forces at time 0.
void Dfsph::find_initial_forces() {
  const Units units(setup_, stable_step(setup_, 0.0, liquid_.head));
  std::vector<RigidBody> resting = state_->bodies;
  for (RigidBody& body : resting) body.velocity.setZero();
  const BodyStep bodies(setup_, resting, 0.0, units);
  stand_still(bodies.coasting());
  apply_gravity_and_tension(0.0, units, bodies);
  solver_.solve(Goal::density, {setup_.sph.density_tolerance, starting_iterations}, density_pressures_, motion_);
  keep_pressures(units);
  for (std::size_t b = 0; b < resting.size(); ++b) {
    state_->bodies[b].liquid_force = motion_.bodies[b].impulse.cwiseProduct(units.wrench());
  }
}

}  // namespace
}  // namespace meniscus::sph

namespace meniscus {

std::unique_ptr<Model> make_sph_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  return std::make_unique<sph::Dfsph>(setup, ranks, timers);
}

}  // namespace meniscus
