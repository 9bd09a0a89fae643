#pragma once

#include <string>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus {

/// A quantity of a case that changes in time.
struct LoadInTime {
  std::string key;  ///< such as "bodies.0.force", which stands for each of its components
  const TimeTable& table;
};

/// All that change. This is the one list of the keys that may, so a new one joins it in loads.cpp.
std::vector<LoadInTime> loads_of(const Case& setup);

/// The first time later than `time` at which the slope of a load may change, or soap is dabbed on, or infinity.
double next_corner_of_loads(const Case& setup, double time);

/// The longest step that follows every load between its corners, or infinity.
double resolving_step_of_loads(const Case& setup);

/// What acts on a body other than the liquid, the solids and a spring: its weight, its `force` and its `torque`. This
/// is the mean between two times, so that a step gives the whole impulse.
Vec6 mean_applied_force(const Case& setup, int body, double from, double to);

}  // namespace meniscus
