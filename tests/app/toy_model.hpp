#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "meniscus/app/models.hpp"

namespace meniscus {

/// What a test makes the toy model do. The hooks may throw.
struct Script {
  std::function<void()> on_start = [] {};
  std::function<void(double time, double dt)> on_advance = [](double, double) {};
  std::function<double(double time)> suggested_step = [](double) { return 0.03; };
  std::function<double(double time)> max_speed = [](double) { return 0.0; };
  std::vector<Diagnostic> more;  ///< further columns, of the liquid and of each body
};

/// Bodies fall freely, by a rule whose result depends on every step taken.
class ToyModel : public Model {
 public:
  ToyModel(const Case& setup, const Communicator& ranks, Script script)
      : setup_(setup), ranks_(ranks), script_(std::move(script)) {}

  void start(const StopCheck& stop_if_asked) override {
    script_.on_start();
    if (setup_.time.settle) stop_if_asked();
  }

  void save(StateWriter& state) const override { state.put_shared("toy", std::vector{time_, fall_, speed_}); }

  void load(const StateReader& state) override {
    const std::vector<double> values = state.shared("toy");
    time_ = values.at(0);
    fall_ = values.at(1);
    speed_ = values.at(2);
  }

  double suggested_step(double time) const override { return script_.suggested_step(time); }

  void advance(double time, double dt) override {
    script_.on_advance(time, dt);
    time_ = time + dt;
    speed_ += dt * setup_.gravity(0.0).norm();
    fall_ += dt * speed_;
  }

  Report report() const override {
    Report report{{{"max_speed", script_.max_speed(time_)}, {"iterations", 7.0}}, {}, {}};
    report.diagnostics.insert(report.diagnostics.end(), script_.more.begin(), script_.more.end());
    for (const Body& body : setup_.bodies) {
      report.bodies.push_back({body.position - fall_ * Vec3::UnitZ(),
                               body.rotation,
                               -speed_ * Vec3::UnitZ(),
                               {1.0, 2.0, 3.0},
                               {4.0, 5.0, 6.0},
                               {7.0, 8.0, 9.0},
                               script_.more});
    }
    report.probes.assign(setup_.probes.size(), fall_);
    return report;
  }

  std::vector<Frame> frames() const override {
    MeshFrame triangle;
    if (ranks_.is_root()) triangle = {{Vec3::UnitX(), Vec3::UnitY(), -fall_ * Vec3::UnitZ()}, {{0, 1, 2}}, {}, {}};
    return {{"surface", triangle}};
  }

 private:
  const Case& setup_;
  Communicator ranks_;
  Script script_;
  double time_ = 0.0;
  double fall_ = 0.0;
  double speed_ = 0.0;
};

inline ModelMaker toy_maker(const Script& script = {}) {
  return [script](const Case& setup, const Communicator& ranks, Timers&) {
    return std::make_unique<ToyModel>(setup, ranks, script);
  };
}

}  // namespace meniscus
