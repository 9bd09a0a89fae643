#include "meniscus/membrane/membrane.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "membrane/output/results.hpp"
#include "membrane/ports/port.hpp"
#include "membrane/start/initial_scene.hpp"
#include "membrane/start/settle.hpp"
#include "membrane/start/start.hpp"
#include "membrane/step/advance.hpp"
#include "membrane/step/predictor.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

/// The liquid moves about a cell in a step, so the work shifts slowly.
constexpr int steps_between_balances = 4;

class Membrane : public Model {
 public:
  Membrane(const Case& setup, const Communicator& ranks, Timers& timers)
      : setup_(setup), even_partition_(ranks, lattice_of(setup_.domain)), timers_(timers) {}

  void start(const StopCheck& stop_if_asked) override;
  void load(const StateReader& reader) override;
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
  /// Finds the crossing rate, and fits the grid to the surface's height. Collective.
  void take_stock();

  const Case& setup_;
  Partition even_partition_;
  Timers& timers_;
  std::optional<State> state_;
  double crossing_rate_ = 0.0;  ///< the most cells that the liquid, or a point of a body, crosses in a second
};

void Membrane::start(const StopCheck& stop_if_asked) {
  const auto starting = timers_.time("start");
  const Case primed = with_nozzles_primed(setup_);
  Scene scene = make_scene(primed, even_partition_);
  const double top = even_partition_.ranks().max(top_of(scene.surface));
  const Grid grid(even_partition_, layers_to_store(even_partition_.lattice(), top));
  state_ = State{grid, Flow(grid), std::move(scene), StepControl(setup_, 0.0)};
  rebalance(*state_);
  if (setup_.time.settle) {
    // The grid must hold the surface even if it runs away, for the frame that shows where.
    fit_height(*state_, setup_.domain.bounds().max().z());
    settle(state_->scene, setup_, stop_if_asked, timers_);
    fit_height(*state_, even_partition_.ranks().max(top_of(state_->scene.surface)));
  }
  set_going(*state_, primed, timers_);
  take_stock();
  state_->control = StepControl(setup_, crossing_rate_);
}

void Membrane::load(const StateReader& reader) {
  state_ = load_state(reader, setup_, even_partition_.ranks());
  take_stock();
}

/// But for its count of rejected steps, the state changes only once nothing can fail.
void Membrane::advance(double time, double dt) {
  const auto stepping = timers_.time("surface");
  State& state = *state_;
  if (const double cells = dt * crossing_rate_; cells > longest_trace) {
    throw StepError(fmt::format("the flow crosses more than {} cells in a step ({:.3g})", longest_trace, cells));
  }
  if (state.control.steps_taken() % steps_between_balances == 0) rebalance(state);
  Outcome outcome = guarded_step(time, dt);

  // These are copied, since arrays that stay in one place do not break up the heap.
  state.flow = outcome.flow;
  state.scene = outcome.scene;
  state.summary = outcome.summary;
  state.iterations = outcome.iterations;
  state.time = time + dt;
  state.last_step = dt;
  state.smooth_history = outcome.smooth_history;
  state.ledger = outcome.ledger;
  take_stock();
  outcome.activity.crossing_rate = crossing_rate_;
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

void Membrane::take_stock() {
  const Domain& domain = setup_.domain;
  double rate = state_->summary.crossing_rate;
  for (const Droplet& droplet : state_->scene.droplets) {
    rate = std::max(rate, droplet.velocity.norm() / domain.resolution(droplet.position));
  }
  for (const RigidBody& body : state_->scene.bodies) rate = std::max(rate, crossing_rate(body, body.velocity, domain));
  std::array most = {rate, top_of(state_->scene.surface)};
  state_->grid.ranks().max_each(most);
  crossing_rate_ = most[0];
  fit_height(*state_, most[1]);
}

}  // namespace

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  return std::make_unique<Membrane>(setup, ranks, timers);
}

}  // namespace meniscus::membrane
