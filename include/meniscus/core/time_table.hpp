#pragma once

#include <vector>

namespace meniscus {

/// A quantity that is linear in time between given points, and outside them constant or periodic. Or it is a sine.
class TimeTable {
 public:
  enum class Outside { constant, periodic };

  /// amplitude sin(2 pi frequency t + phase), times (1 - cos(pi t / ramp)) / 2 until t = ramp.
  struct Sine {
    double amplitude = 0.0;
    double frequency = 0.0;  ///< Hz
    double phase = 0.0;
    double ramp = 0.0;  ///< s

    double operator()(double time) const;
    double integral(double from, double to) const;
  };

  TimeTable(double constant = 0.0);  // NOLINT(google-explicit-constructor): a number is a table of one point
  /// `times` rise strictly and are as many as `values`. A periodic table has two or more; its period is their span.
  TimeTable(std::vector<double> times, std::vector<double> values, Outside outside = Outside::constant);
  static TimeTable sine_about(double mean, const Sine& sine);

  TimeTable operator-() const;

  double operator()(double time) const;
  /// Exact, however many corners lie between the two times. `from` is not later than `to`.
  double integral(double from, double to) const;
  /// The integral over the time between, or the value if the two are the same.
  double mean(double from, double to) const;
  /// The first time later than `time` at which the slope may change, or infinity.
  double next_corner(double time) const;
  /// The longest step that follows the curve between corners; infinity if it is straight there.
  double resolving_step() const;

  // Over all time.
  double least() const { return least_; }
  double largest() const { return largest_; }
  /// The largest absolute value.
  double bound() const { return largest_ > -least_ ? largest_ : -least_; }
  bool is_constant() const { return least_ == largest_; }

 private:
  bool is_sine() const { return sine_.amplitude != 0.0; }
  double period() const { return times_.back() - times_.front(); }
  /// The whole periods between the first point and `time`, as a time.
  double periods_before(double time) const;

  std::vector<double> times_;
  std::vector<double> values_;
  Outside outside_ = Outside::constant;
  Sine sine_;
  double least_;
  double largest_;
};

}  // namespace meniscus
