#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "survey.hpp"

namespace meniscus::sph {

/// The greatest speed of the liquid or of a point of a body, in m/s.
double top_speed(double of_liquid, const std::vector<RigidBody>& bodies);

/// The longest step in s that speed, weight, tension and viscosity allow. It is finite even where nothing acts.
double stable_step(const Case& setup, double speed, double head);

/// The most excess density that a step of `dt` may undo in a particle. Undoing it gives the particle speed, which
/// shortens the next step, which gives more speed. So the rate is tied to the bulk's motion, and not to the step.
double greatest_relief(const Case& setup, const Survey& liquid, const std::vector<RigidBody>& bodies, double dt);

}  // namespace meniscus::sph
