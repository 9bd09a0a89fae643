#include "meniscus/app/stopping.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>

namespace meniscus {
namespace {

std::atomic<bool> stop_signalled = false;

}  // namespace

void catch_stop_signals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { stop_signalled = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool take_stop_signal() { return stop_signalled.exchange(false); }

// The slowest recent step: an old one fades over about a hundred steps.
void WallBudget::note_step(double seconds) { slow_step_seconds_ = std::max(seconds, 0.99 * slow_step_seconds_); }

bool WallBudget::is_spent(double elapsed) const {
  if (!limit_) return false;
  // For the launcher's start and end, and for a first checkpoint, whose cost is not yet known.
  const double margin = std::clamp(0.05 * *limit_, 0.5, 60.0);
  return elapsed + 1.5 * slow_step_seconds_ + 2.0 * checkpoint_seconds_ + margin >= *limit_;
}

}  // namespace meniscus
