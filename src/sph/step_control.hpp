#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "survey.hpp"

namespace meniscus::sph {

/// The greatest speed of the liquid or of a point of a body, in m/s.
double top_speed(double of_liquid, const std::vector<RigidBody>& bodies);

/// The longest step in s that speed, weight, tension, viscosity and springs allow. It is finite even where nothing
/// acts.
double stable_step(const Case& setup, double speed, double head);

}  // namespace meniscus::sph
