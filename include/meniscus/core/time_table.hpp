#pragma once

#include <vector>

namespace meniscus {

/// A quantity that is linear in time between given points, and outside them constant or periodic.
class TimeTable {
 public:
  enum class Outside { constant, periodic };

  TimeTable(double constant = 0.0);  // NOLINT(google-explicit-constructor): a number is a table of one point
  /// `times` rise strictly and are as many as `values`. A periodic table has two or more; its period is their span.
  TimeTable(std::vector<double> times, std::vector<double> values, Outside outside = Outside::constant);

  double operator()(double time) const;
  /// The first of the table's points later than `time`, or infinity.
  double next_corner(double time) const;
  double largest() const;

  bool is_constant() const { return values_.size() == 1; }
  const std::vector<double>& times() const { return times_; }
  const std::vector<double>& values() const { return values_; }
  Outside outside() const { return outside_; }

 private:
  /// The whole periods between the first point and `time`, as a time.
  double periods_before(double time) const;

  std::vector<double> times_;
  std::vector<double> values_;
  Outside outside_ = Outside::constant;
};

}  // namespace meniscus
