#include "meniscus/core/timers.hpp"

#include <utility>

namespace meniscus {

double* Timers::enter(double* phase) {
  const Clock::time_point now = Clock::now();
  if (running_ != nullptr) *running_ += std::chrono::duration<double>(now - since_).count();
  since_ = now;
  return std::exchange(running_, phase);
}

}  // namespace meniscus
