#include "meniscus/core/time_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace meniscus {

TimeTable::TimeTable(double constant) : times_{0.0}, values_{constant} {}

TimeTable::TimeTable(std::vector<double> times, std::vector<double> values, Outside outside)
    : times_(std::move(times)), values_(std::move(values)), outside_(outside) {}

double TimeTable::periods_before(double time) const {
  if (outside_ == Outside::constant || is_constant()) return 0.0;
  const double period = times_.back() - times_.front();
  return period * std::floor((time - times_.front()) / period);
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
  for (const double corner : times_) {
    if (offset + corner > time) return offset + corner;
  }
  if (outside_ == Outside::constant) return std::numeric_limits<double>::infinity();
  return offset + times_.back() + (times_[1] - times_[0]);  // rounding left `time` on the period's end
}

double TimeTable::largest() const { return *std::max_element(values_.begin(), values_.end()); }

}  // namespace meniscus
