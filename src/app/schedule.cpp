#include "meniscus/app/schedule.hpp"

#include <cmath>

namespace meniscus {
namespace {

/// A remainder below this share of a fixed step joins its neighbour.
constexpr double sliver = 1e-3;
constexpr double evened_steps = 4.0;

double latest_coinciding_time(const Moment& moment) { return moment.time + coincidence * moment.dt; }

}  // namespace

Moment after_fixed_step(const Moment& now, double step, double end) {
  const double multiple = step * (std::floor(now.time / step + sliver) + 1.0);
  const double time = multiple < end - sliver * step ? multiple : end;
  const bool is_whole = std::abs(time - now.time - step) <= coincidence * step;
  return {now.step + 1, time, is_whole ? step : time - now.time};
}

Moment after_automatic_step(const Moment& now, double longest, double end) {
  const double remaining = end - now.time;
  const double steps = std::ceil(remaining / longest - coincidence);
  if (steps <= 1.0) return {now.step + 1, end, remaining};
  const double dt = steps <= evened_steps ? remaining / steps : longest;
  return {now.step + 1, now.time + dt, dt};
}

Moment halfway(const Moment& now, const Moment& next) { return {next.step, now.time + 0.5 * next.dt, 0.5 * next.dt}; }

bool has_reached(const Moment& now, double time) { return latest_coinciding_time(now) >= time; }

bool passes_multiple(const Moment& before, const Moment& now, double interval) {
  if (interval <= now.dt) return true;
  return std::floor(latest_coinciding_time(now) / interval) > std::floor(latest_coinciding_time(before) / interval);
}

}  // namespace meniscus
