#include "meniscus/membrane/membrane.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "membrane/corrections/momentum.hpp"
#include "membrane/corrections/repair.hpp"
#include "membrane/output/results.hpp"
#include "membrane/start/initial_scene.hpp"
#include "membrane/start/settle.hpp"
#include "membrane/step/predictor.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/grid/extension.hpp"
#include "meniscus/grid/interpolation.hpp"
#include "meniscus/model/initial_liquid.hpp"

namespace meniscus::membrane {
namespace {

/// Between two places of the same mesh. Collective.
double distortion_between(const Surface& before, const Surface& after) {
  const auto move = [&](int v) -> Vec3 {
    return after.mesh().vertices[v].position - before.mesh().vertices[v].position;
  };
  return before.ranks().max(distortion(before, move));
}

class Membrane : public Model {
 public:
  Membrane(Case setup, const Communicator& ranks, Timers& timers)
      : setup_(std::move(setup)), even_partition_(ranks, lattice_of(setup_.domain)), timers_(timers) {}

  void start(const StopCheck& stop_if_asked) override;
  void load(const StateReader& reader) override { state_ = load_state(reader, setup_, even_partition_.ranks()); }
  void save(StateWriter& writer) const override { save_state(*state_, writer); }

  double suggested_step(double time) const override {
    return foreseeable_step(state_->scene, setup_, time, state_->control.suggestion(setup_, time));
  }
  void advance(double time, double dt) override;

  Report report() const override { return make_report(*state_, setup_); }
  std::vector<Frame> frames() const override { return state_ ? make_frames(*state_, setup_) : std::vector<Frame>(); }

 private:
  void find_initial_forces();
  void set_initial_flow();
  /// The greatest speed of the liquid, or of a point of a body. Collective.
  double top_speed() const;

  Case setup_;
  Partition even_partition_;
  Timers& timers_;
  std::optional<State> state_;
};

/// One step of the three-way coupling (Ruan et al. 2021). The state changes only once nothing can fail.
void Membrane::advance(double time, double dt) {
  constexpr double tolerance = 1e-4;  // of what the step changes, and so far below the error of the step itself
  const auto stepping = timers_.time("surface");
  State& state = *state_;
  if (const double speed = top_speed(); dt * speed > longest_trace * setup_.domain.spacing) {
    throw StepError(fmt::format("at {:.3g} m/s the flow crosses more than {} cells in a step", speed, longest_trace));
  }
  rebalance(state);

  Scene predicted = state.scene;
  const Impact impact = predict(predicted, setup_, time, dt, timers_);  // x^ = x + dt D; collide; remesh
  if (state.last_step > 0.0) steer_pieces(predicted, setup_, dt);  // initial velocities need not be free of divergence

  // BDF2 would turn the jump of an impact into a rebound, and is unstable when the step grows fast.
  const bool second_order = setup_.membrane.scheme == MembraneSettings::Scheme::second_order && state.smooth_history &&
                            impact == Impact::none && dt < 2.4 * state.last_step;
  const StepWeights weights(dt, second_order ? state.last_step : 0.0);
  Corrector corrector(setup_, state.grid, predicted, state.flow, weights, time + dt, timers_);
  corrector.solve(tolerance);  // advect; diffuse; solve for the pressure, the membrane and the bodies

  Scene scene = corrector.corrected_scene();  // x = x^ + tau (v - D)
  const double distortion = distortion_between(predicted.surface, scene.surface);
  if (distortion > 1.0 && !setup_.time.step && dt > shortest_step(setup_)) {
    throw StepError("the surface turns too suddenly for so long a step");
  }
  finish_scene(scene, setup_, dt);
  Activity activity = corrector.activity(state.last_step);

  state.flow = corrector.corrected_flow();
  state.scene = std::move(scene);
  state.summary =
      summarise(state.grid, corrector.coupling(), corrector.velocities(), state.flow.velocity, setup_.liquid.density);
  state.iterations = corrector.iterations();
  state.last_step = dt;
  state.smooth_history = impact == Impact::none;
  activity.speed = top_speed();
  activity.distortion = distortion;
  state.control.record(setup_, time, dt, activity);
}

void Membrane::start(const StopCheck&) {
  const auto starting = timers_.time("start");
  const Grid grid(even_partition_);
  state_ = State{grid, Flow(grid), make_scene(setup_, even_partition_), StepControl(setup_, 0.0)};
  rebalance(*state_);
  if (setup_.time.settle) settle(state_->scene, setup_, timers_);
  find_initial_forces();
  set_in_motion(state_->scene, setup_);
  set_initial_flow();
  state_->control = StepControl(setup_, top_speed());
}

// A trial step from rest gives the pressure and the forces at time 0. What has settled is held, so that it feels the
// whole of a force that settling left unbalanced; any step then gives the same answer, and a long one gives it sooner.
void Membrane::find_initial_forces() {
  State& state = *state_;
  Case inviscid = setup_;
  inviscid.liquid.viscosity = 0.0;
  Scene scene = state.scene;
  for (RigidBody& body : scene.bodies) {
    if (setup_.time.settle) body.locked.fill(true);
  }
  const StepWeights weights((setup_.time.settle ? 10.0 : 1.0) * shortest_step(setup_), 0.0);
  Corrector trial(inviscid, state.grid, scene, state.flow, weights, 0.0, timers_);
  trial.solve(1e-7);
  Flow flow = trial.corrected_flow();
  state.flow.pressure = std::move(flow.pressure);
  state.flow.acceleration = std::move(flow.acceleration);
  std::vector<OneSidedValue> pressures = flow.one_sided.owned(state.grid);
  std::erase_if(pressures, [](const OneSidedValue& value) { return value.layer != OneSidedValue::pressure; });
  state.flow.one_sided = OneSidedValues(state.grid, pressures);
  for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
    state.scene.bodies[b].liquid_force = trial.bodies()[b].liquid_force;
    state.scene.bodies[b].inviscid_force = trial.bodies()[b].inviscid_force;
  }
}

void Membrane::set_initial_flow() {
  State& state = *state_;
  const InitialShapes liquid(setup_);
  const Coupling coupling = couple(state.grid, state.scene.surface, setup_.domain);
  std::vector<double> velocities;
  velocities.reserve(coupling.links.size());
  for (const Link& link : coupling.links) {
    const Vec3 face = to_vector(state.grid.cell(link.lower.cell)) + 0.5 * Vec3::Unit(link.axis);
    velocities.push_back(state.flow.velocity[link.face] = liquid.velocity(state.grid.lattice().point(face))[link.axis]);
  }
  Extension<3>(state.grid, coupling.volumes.face, 0.0).apply(state.flow.velocity, Extension<3>::Order::constant);
  state.flow.earlier_velocity = state.flow.velocity;
  state.summary = summarise(state.grid, coupling, velocities, state.flow.velocity, setup_.liquid.density);
}

double Membrane::top_speed() const {
  double speed = state_->summary.max_speed;
  for (const Droplet& droplet : state_->scene.droplets) speed = std::max(speed, droplet.velocity.norm());
  for (const RigidBody& body : state_->scene.bodies) speed = std::max(speed, body.reach_of(body.velocity));
  return state_->grid.ranks().max(speed);
}

}  // namespace

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  return std::make_unique<Membrane>(setup, ranks, timers);
}

}  // namespace meniscus::membrane
