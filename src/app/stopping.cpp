#include "meniscus/app/stopping.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>

namespace meniscus {
namespace {

std::atomic<bool> stop_signalled = false;
/// Seconds on the monotonic clock, or 0.
std::atomic<double> first_interrupt = 0.0;

// Programs such as `timeout` send their signal twice in a moment, which is not a user's impatience.
void note_stop_signal(int signal) {
  stop_signalled = true;
  if (signal != SIGINT) return;
  timespec clock = {};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = static_cast<double>(clock.tv_sec) + 1e-9 * static_cast<double>(clock.tv_nsec);
  if (first_interrupt == 0.0) first_interrupt = now;
  if (now < first_interrupt + 1.0) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

}  // namespace

void catch_stop_signals() {
  first_interrupt = 0.0;
  struct sigaction action = {};
  sigaction(SIGHUP, nullptr, &action);
  const bool ignores_hangups = action.sa_handler == SIG_IGN;
  action.sa_handler = note_stop_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) sigaction(signal, &action, nullptr);
  if (!ignores_hangups) sigaction(SIGHUP, &action, nullptr);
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
