#pragma once

#include <vector>

#include "membrane/step/weights.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus::membrane {

/// What acts on the liquid and the bodies during a step. A step reads no table in time but a hinge's.
struct Loads {
  double tension;                     ///< N/m
  Vec3 gravity;                       ///< m/s^2
  std::vector<ContactAngles> angles;  ///< by the number of the solid
  std::vector<Vec6> forces;           ///< on each body, beyond its weight

  const ContactAngles& angles_on(SolidId solid) const { return angles[solid.number()]; }
};

Loads loads_at(const Case& setup, double time);

/// The forces with which a step from `time` gives each body their whole impulse, however brief they are.
std::vector<Vec6> forces_during(const Case& setup, double time, const StepWeights& weights);

}  // namespace meniscus::membrane
