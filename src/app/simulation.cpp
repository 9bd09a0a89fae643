#include "meniscus/app/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "meniscus/app/schedule.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/model/loads.hpp"

namespace meniscus {
namespace {

/// An automatic step below this share of the run would never reach the end.
constexpr double collapsed_step = 1e-12;

bool is_finite(const BodyReport& body) {
  return body.position.allFinite() && body.rotation.coeffs().allFinite() && body.velocity.allFinite() &&
         body.angular_velocity.allFinite() && body.force.allFinite() && body.torque.allFinite() &&
         std::ranges::all_of(body.more, [](const Diagnostic& column) { return std::isfinite(column.value); });
}

std::optional<std::string> first_not_finite(const Report& report, const Case& setup) {
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (!std::isfinite(diagnostic.value)) return "the liquid's " + diagnostic.name;
  }
  for (std::size_t i = 0; i < report.bodies.size(); ++i) {
    if (!is_finite(report.bodies[i])) {
      return fmt::format("the motion of body \"{}\", or its load,", setup.bodies.at(i).name);
    }
  }
  for (std::size_t i = 0; i < report.probes.size(); ++i) {
    if (!std::isfinite(report.probes[i])) return fmt::format("probe \"{}\"", setup.probes.at(i).name);
  }
  return std::nullopt;
}

}  // namespace

Simulation::Simulation(Case setup, const Communicator& ranks, const ModelMaker& make)
    : setup_(std::move(setup)), model_(make(setup_, ranks, timers_)) {}

void Simulation::start(const StopCheck& stop_if_asked) {
  const auto timed = timers_.time("start");
  model_->start(stop_if_asked);
  update_report();
}

void Simulation::resume(const Moment& moment, const StateReader& state) {
  const auto timed = timers_.time("start");
  moment_ = moment;
  model_->load(state);
  update_report();
}

bool Simulation::is_finished() const { return has_reached(moment_, setup_.time.end); }

Moment Simulation::next_moment() const {
  const TimeSettings& time = setup_.time;
  if (time.step) return after_fixed_step(moment_, *time.step, time.end);
  const double suggested = model_->suggested_step(moment_.time);
  if (!(suggested > collapsed_step * time.end)) {
    throw RunError(fmt::format("the automatic step has fallen to {:g} s, too short to reach the end", suggested));
  }
  return after_automatic_step(moment_, std::min(suggested, resolving_step_of_loads(setup_)), time.end);
}

void Simulation::step() {
  const auto timed = timers_.time("step");
  Moment next = next_moment();
  const double shortest = shortest_retry * std::min(setup_.time.step.value_or(next.dt), setup_.time.end);
  while (true) {
    try {
      model_->advance(moment_.time, next.dt);
      break;
    } catch (const StepError& error) {
      if (0.5 * next.dt < shortest) {
        throw RunError(fmt::format("{}, even with a step of {:g} s", error.what(), next.dt));
      }
      next = halfway(moment_, next);
    }
  }
  moment_ = next;
  update_report();
}

void Simulation::load_body(int body, VectorTable force, VectorTable torque) {
  setup_.bodies.at(body).force = std::move(force);
  setup_.bodies.at(body).torque = std::move(torque);
}

void Simulation::update_report() {
  const auto timed = timers_.time("report");
  report_ = model_->report();
  if (const auto culprit = first_not_finite(report_, setup_)) throw RunError(*culprit + " is not finite");
}

}  // namespace meniscus
