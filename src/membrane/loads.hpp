#pragma once

#include <vector>

#include "membrane/step/weights.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus::membrane {

/// A body's spring and its damper. Both are zero if it has none.
struct Mount {
  Vec3 anchor = Vec3::Zero();
  double stiffness = 0.0;
  double damping = 0.0;
  Vec3 velocity = Vec3::Zero();  ///< of the anchor

  double energy(const Vec3& position) const { return 0.5 * stiffness * (position - anchor).squaredNorm(); }
};

/// What acts on the liquid and the bodies during a step. Beyond these a step reads only the tables of drives and
/// ports.
struct Loads {
  double tension;                     ///< N/m
  Vec3 gravity;                       ///< m/s^2
  std::vector<ContactAngles> angles;  ///< by the number of the solid
  std::vector<Vec6> forces;           ///< on each body, beyond its weight and its mount
  std::vector<Mount> mounts = {};     ///< by body
  double ambient = 0.0;               ///< Pa, of the open air

  /// What the surfactant leaves of it.
  double tension_at(const Vertex& vertex) const { return tension - vertex.surface_pressure; }
  const ContactAngles& angles_on(SolidId solid) const { return angles[solid.number()]; }
};

Loads loads_at(const Case& setup, double time);

/// For the `loads` at the `end` of a step: sets the anchors' velocities, and the forces with which the step gives each
/// body their whole impulse, however brief they are.
void fit_to_step(Loads& loads, const Case& setup, double end, const StepWeights& weights);

}  // namespace meniscus::membrane
