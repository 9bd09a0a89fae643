#pragma once

#include <memory>
#include <vector>

#include "meniscus/app/models.hpp"
#include "meniscus/io/moment.hpp"

namespace meniscus {

/// A model and its clock. It writes no files; `run_case` adds those. What is not an accessor is collective.
///
///   Simulation simulation(load_case("clip.yaml", ranks).setup, ranks);
///   simulation.start();
///   while (!simulation.is_finished()) simulation.step();
///   const Vec3 rest = simulation.report().bodies[0].position;
class Simulation {
 public:
  /// A failed step is tried again at half its length, down to this share of the fixed or the suggested step.
  static constexpr double shortest_retry = 1.0 / 64.0;

  Simulation(Case setup, const Communicator& ranks, const ModelMaker& make = make_model);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Builds the state at time 0. Either this or `resume` comes first.
  void start(const StopCheck& stop_if_asked = [] {});
  void resume(const Moment& moment, const StateReader& state);
  /// Takes one step towards the end. Throws RunError if no step succeeds, or if a reported value is not finite.
  void step();
  /// Replaces the `force` and the `torque` that the case gives a body. Every rank gives the same.
  void load_body(int body, VectorTable force, VectorTable torque);

  std::vector<Frame> frames() const { return model_->frames(); }
  void save(StateWriter& state) const { model_->save(state); }

  bool is_finished() const;
  const Case& setup() const { return setup_; }
  const Moment& moment() const { return moment_; }
  const Report& report() const { return report_; }
  Timers& timers() { return timers_; }

 private:
  Moment next_moment() const;
  void update_report();

  Case setup_;
  Timers timers_;
  std::unique_ptr<Model> model_;
  Moment moment_;
  Report report_;
};

}  // namespace meniscus
