#include "meniscus/membrane/membrane.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "membrane/output/results.hpp"
#include "membrane/start/initial_scene.hpp"
#include "membrane/start/settle.hpp"
#include "membrane/start/start.hpp"
#include "membrane/step/advance.hpp"
#include "membrane/step/predictor.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

class Membrane : public Model {
 public:
  Membrane(const Case& setup, const Communicator& ranks, Timers& timers)
      : setup_(setup), even_partition_(ranks, lattice_of(setup_.domain)), timers_(timers) {}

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
  /// Throws StepError if neither manner gives a step that can be kept.
  Outcome guarded_step(double time, double dt);
  /// The greatest speed of the liquid, or of a point of a body. Collective.
  double top_speed() const;

  const Case& setup_;
  Partition even_partition_;
  Timers& timers_;
  std::optional<State> state_;
};

void Membrane::start(const StopCheck& stop_if_asked) {
  const auto starting = timers_.time("start");
  const Grid grid(even_partition_);
  state_ = State{grid, Flow(grid), make_scene(setup_, even_partition_), StepControl(setup_, 0.0)};
  rebalance(*state_);
  if (setup_.time.settle) settle(state_->scene, setup_, stop_if_asked, timers_);
  set_going(*state_, setup_, timers_);
  state_->control = StepControl(setup_, top_speed());
}

/// But for its count of rejected steps, the state changes only once nothing can fail.
void Membrane::advance(double time, double dt) {
  const auto stepping = timers_.time("surface");
  State& state = *state_;
  if (const double speed = top_speed(); dt * speed > longest_trace * setup_.domain.spacing) {
    throw StepError(fmt::format("at {:.3g} m/s the flow crosses more than {} cells in a step", speed, longest_trace));
  }
  rebalance(state);
  Outcome outcome = guarded_step(time, dt);

  state.flow = std::move(outcome.flow);
  state.scene = std::move(outcome.scene);
  state.summary = outcome.summary;
  state.iterations = outcome.iterations;
  state.time = time + dt;
  state.last_step = dt;
  state.smooth_history = outcome.smooth_history;
  state.ledger = outcome.ledger;
  outcome.activity.speed = top_speed();
  state.control.record(setup_, time, dt, outcome.activity);
}

// A step that fails is first left to the time loop, which halves it. One that makes energy, or that fails though it is
// short, is taken again in the cautious manner.
Outcome Membrane::guarded_step(double time, double dt) {
  Ledger& ledger = state_->ledger;
  try {
    Outcome outcome = membrane::advance(*state_, setup_, time, dt, Manner::usual, timers_);
    if (!outcome.ledger.doubts_step_from(ledger)) return outcome;
  } catch (const StepError&) {
    if (dt > 0.25 * wave_step(setup_)) {
      ++ledger.rejected_steps;
      throw;
    }
  }
  ++ledger.rejected_steps;
  Outcome outcome = membrane::advance(*state_, setup_, time, dt, Manner::cautious, timers_);
  if (outcome.ledger.is_overdrawn()) {
    throw StepError(outcome.gain + ", with the surface moving fastest near " + fastest_place(outcome.scene.surface));
  }
  return outcome;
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
