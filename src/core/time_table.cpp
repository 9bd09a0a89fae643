#include "meniscus/core/time_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "meniscus/core/vec.hpp"

namespace meniscus {

namespace {

/// Of sin(rate t + phase).
double sine_integral(double rate, double phase, double from, double to) {
  const double half = 0.5 * rate * (to - from);
  return (to - from) * std::sin(0.5 * rate * (from + to) + phase) * (half != 0.0 ? std::sin(half) / half : 1.0);
}

}  // namespace

double TimeTable::Sine::operator()(double time) const {
  const double growth = ramp > 0.0 && time < ramp ? 0.5 - 0.5 * std::cos(pi * time / ramp) : 1.0;
  return growth * amplitude * std::sin(2.0 * pi * frequency * time + phase);
}

// On the ramp, sin a (1 - cos b) / 2 = sin a / 2 - (sin(a + b) + sin(a - b)) / 4.
double TimeTable::Sine::integral(double from, double to) const {
  const double rate = 2.0 * pi * frequency;
  const double grown = ramp > 0.0 ? std::clamp(ramp, from, to) : from;
  const auto on_ramp = [&](int beat) { return sine_integral(rate + beat * pi / ramp, phase, from, grown); };
  const double growing = grown > from ? 0.5 * on_ramp(0) - 0.25 * (on_ramp(1) + on_ramp(-1)) : 0.0;
  return amplitude * (growing + sine_integral(rate, phase, grown, to));
}

TimeTable TimeTable::sine_about(double mean, const Sine& sine) {
  TimeTable table(mean);
  table.sine_ = sine;
  table.least_ -= std::abs(sine.amplitude);
  table.largest_ += std::abs(sine.amplitude);
  return table;
}

TimeTable::TimeTable(double constant) : TimeTable({0.0}, {constant}) {}

TimeTable::TimeTable(std::vector<double> times, std::vector<double> values, Outside outside)
    : times_(std::move(times)),
      values_(std::move(values)),
      outside_(outside),
      least_(std::ranges::min(values_)),
      largest_(std::ranges::max(values_)) {}

// Subtraction leaves no negative zero.
TimeTable TimeTable::operator-() const {
  TimeTable opposite = *this;
  for (double& value : opposite.values_) value = 0.0 - value;
  opposite.sine_.amplitude = 0.0 - sine_.amplitude;
  opposite.least_ = 0.0 - largest_;
  opposite.largest_ = 0.0 - least_;
  return opposite;
}

double TimeTable::periods_before(double time) const {
  if (outside_ == Outside::constant || is_constant()) return 0.0;
  return period() * std::floor((time - times_.front()) / period());
}

double TimeTable::operator()(double time) const {
  if (is_sine()) return values_.front() + sine_(time);
  time -= periods_before(time);
  if (time <= times_.front()) return values_.front();
  if (time >= times_.back()) return values_.back();
  const auto i = std::upper_bound(times_.begin(), times_.end(), time) - times_.begin();
  return std::lerp(values_[i - 1], values_[i], (time - times_[i - 1]) / (times_[i] - times_[i - 1]));
}

double TimeTable::next_corner(double time) const {
  if (is_constant() || is_sine()) return std::numeric_limits<double>::infinity();
  const double offset = periods_before(time);
  const auto next = std::ranges::partition_point(times_, [&](double corner) { return offset + corner <= time; });
  if (next != times_.end()) return offset + *next;
  if (outside_ == Outside::constant) return std::numeric_limits<double>::infinity();
  return offset + times_.back() + (times_[1] - times_[0]);  // rounding left `time` on the period's end
}

// The means over steps of this length keep all but 0.16% of a sine's amplitude.
double TimeTable::resolving_step() const {
  return is_sine() ? 1.0 / (32.0 * sine_.frequency) : std::numeric_limits<double>::infinity();
}

// The midpoint rule is exact between two corners. Whole periods are counted, not walked through.
double TimeTable::integral(double from, double to) const {
  if (is_sine()) return values_.front() * (to - from) + sine_.integral(from, to);
  if (outside_ == Outside::periodic && to - from > 2.0 * period()) {
    const double periods = std::floor((to - from) / period());
    return periods * integral(times_.front(), times_.back()) + integral(from + periods * period(), to);
  }
  double sum = 0.0;
  while (from < to) {
    const double corner = next_corner(from);
    const double next = corner > from ? std::min(corner, to) : to;
    sum += (next - from) * (*this)(0.5 * (from + next));
    from = next;
  }
  return sum;
}

double TimeTable::mean(double from, double to) const {
  const bool is_straight = is_sine() ? from == to : next_corner(from) >= to;
  return is_straight ? (*this)(0.5 * (from + to)) : integral(from, to) / (to - from);
}

}  // namespace meniscus
