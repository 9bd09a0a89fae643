#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "meniscus/core/vec.hpp"
#include "meniscus/io/frame.hpp"
#include "meniscus/io/state.hpp"

namespace meniscus {

struct Diagnostic {
  std::string name;
  double value;
};

/// A body's row of bodies.csv.
struct BodyReport {
  Vec3 position;
  Quaternion rotation;
  Vec3 velocity;
  Vec3 angular_velocity;
  Vec3 force;                         ///< the liquid's whole action
  Vec3 torque;                        ///< about the centre of mass
  std::vector<Diagnostic> more = {};  ///< further columns, the same for every body
};

/// The tables' rows at one time, the same on every rank.
struct Report {
  std::vector<Diagnostic> diagnostics;  ///< the columns after step, time and dt
  std::vector<BodyReport> bodies;       ///< in the order of the case
  std::vector<double> probes;           ///< in the order of the case
};

/// A signal or the wall time has ended the start of a run. Every rank throws it together; its message is the reason.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws Interrupted if the run has been asked to stop. Collective, and as cheap as one reduction.
using StopCheck = std::function<void()>;

/// What the time loop asks of a model. Every call is collective. `start` or `load` comes first.
class Model {
 public:
  virtual ~Model() = default;

  /// Builds the state at time 0, settling it if the case says so. After a RunError `frames` still works.
  /// Work that may take long calls `stop_if_asked` now and then.
  virtual void start(const StopCheck& stop_if_asked) = 0;
  virtual void load(const StateReader& state) = 0;
  virtual void save(StateWriter& state) const = 0;

  /// The length of the automatic step that starts at `time`.
  virtual double suggested_step(double time) const = 0;
  /// Goes from `time` to `time + dt`, or throws StepError and stays at `time`.
  virtual void advance(double time, double dt) = 0;

  virtual Report report() const = 0;
  virtual std::vector<Frame> frames() const = 0;
};

/// What `meniscus check` says of a case without running it.
struct Forecast {
  double memory_bytes = 0.0;  ///< over all ranks, without the libraries' own
  double steps = 0.0;
  std::vector<std::string> warnings;
};

}  // namespace meniscus
