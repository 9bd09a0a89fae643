#pragma once

#include <chrono>
#include <map>
#include <string>

namespace meniscus {

/// Wall seconds by phase. A phase that starts inside another pauses it, so the phases add up to the whole.
class Timers {
 public:
  /// Counts its lifetime towards one phase.
  class [[nodiscard]] Scope {
   public:
    Scope(Timers& timers, const std::string& phase) : timers_(timers), outer_(timers.enter(&timers.seconds_[phase])) {}
    ~Scope() { timers_.enter(outer_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Timers& timers_;
    double* outer_;
  };

  Scope time(const std::string& phase) { return {*this, phase}; }
  const std::map<std::string, double>& seconds() const { return seconds_; }

 private:
  using Clock = std::chrono::steady_clock;

  /// Makes `phase` the running one, and returns the one that ran before.
  double* enter(double* phase);

  std::map<std::string, double> seconds_;
  double* running_ = nullptr;
  Clock::time_point since_;
};

}  // namespace meniscus
