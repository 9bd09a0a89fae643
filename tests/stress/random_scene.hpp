#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "meniscus/core/id.hpp"

namespace meniscus {

/// A small membrane case that depends on its seed alone.
struct RandomScene {
  std::string kind;
  std::string yaml;
  double weber = 0.0;   ///< rho U^2 R / sigma; 0 where all starts at rest
  double radius = 0.0;  ///< R, of the drop or the body that moves
};

/// A splash, at a Weber number from 1 to 200.
RandomScene violent_scene(int seed);
/// Liquid and solids as a laboratory has them, let go from rest.
RandomScene quiet_scene(int seed);

/// A sequence of numbers that depends on a seed alone.
class Dice {
 public:
  explicit Dice(int seed) : seed_(seed) {}

 protected:
  double between(double low, double high) { return low + (high - low) * unit_fraction(hashed_id(seed_, ++draws_)); }
  double log_between(double low, double high) { return low * std::pow(high / low, between(0.0, 1.0)); }
  /// In whole degrees; one in ten is 0 or 180.
  double any_angle() { return std::clamp(std::round(between(-12.0, 186.0)), 0.0, 180.0); }

  int seed_;

 private:
  int draws_ = 0;
};

}  // namespace meniscus
