#include "meniscus/core/time_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace meniscus {

TimeTable::TimeTable(double constant) : TimeTable({0.0}, {constant}) {}

TimeTable::TimeTable(std::vector<double> times, std::vector<double> values, Outside outside)
    : times_(std::move(times)),
      values_(std::move(values)),
      outside_(outside),
      least_(std::ranges::min(values_)),
      largest_(std::ranges::max(values_)) {}

double TimeTable::periods_before(double time) const {
  if (outside_ == Outside::constant || is_constant()) return 0.0;
  return period() * std::floor((time - times_.front()) / period());
}

double TimeTable::operator()(double time) const {
  time -= periods_before(time);
  if (time <= times_.front()) return values_.front();
  if (time >= times_.back()) return values_.back();
  const auto i = std::upper_bound(times_.begin(), times_.end(), time) - times_.begin();
  return std::lerp(values_[i - 1], values_[i], (time - times_[i - 1]) / (times_[i] - times_[i - 1]));
}

double TimeTable::next_corner(double time) const {
  if (is_constant()) return std::numeric_limits<double>::infinity();
  const double offset = periods_before(time);
  const auto next = std::ranges::partition_point(times_, [&](double corner) { return offset + corner <= time; });
  if (next != times_.end()) return offset + *next;
  if (outside_ == Outside::constant) return std::numeric_limits<double>::infinity();
  return offset + times_.back() + (times_[1] - times_[0]);  // rounding left `time` on the period's end
}

// The midpoint rule is exact between two corners. Whole periods are counted, not walked through.
double TimeTable::integral(double from, double to) const {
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
  return next_corner(from) >= to ? (*this)(0.5 * (from + to)) : integral(from, to) / (to - from);
}

}  // namespace meniscus
