#pragma once

#include <chrono>
#include <optional>

namespace meniscus {

/// From now on SIGUSR1, SIGTERM, SIGINT and SIGHUP ask a run to stop at the end of its step, and do not end the
/// process. A further SIGINT, over a second after the first, does. Under `nohup` SIGHUP stays ignored.
void catch_stop_signals();
/// Whether such a signal has come to this rank since the last call.
bool take_stop_signal();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

/// Judges when a run must stop in order to end within a limit on wall time. Times are seconds since the job began.
class WallBudget {
 public:
  explicit WallBudget(std::optional<double> limit) : limit_(limit) {}

  void note_step(double seconds);
  void note_checkpoint(double seconds) { checkpoint_seconds_ = seconds; }
  /// Whether one more step and a checkpoint might not fit.
  bool is_spent(double elapsed) const;

 private:
  std::optional<double> limit_;
  double slow_step_seconds_ = 0.0;
  double checkpoint_seconds_ = 0.0;
};

}  // namespace meniscus
