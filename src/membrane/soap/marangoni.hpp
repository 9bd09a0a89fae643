#pragma once

#include <vector>

#include "membrane/step/stages.hpp"

namespace meniscus::membrane {

// The stress of the soap acts on the faces under each vertex, and the vertex follows the same faces with the same
// weights. So the liquid gets the work that the film gives. Both functions are collective.

/// Adds tau f / m to the links' `velocities`.
void apply_marangoni_stress(const Equations& equations, std::vector<double>& velocities);

/// By owned vertex: what it must add to its solved velocity to move along the surface as the liquid does.
std::vector<Vec3> find_drifts(const Equations& equations, const Answer& answer);

}  // namespace meniscus::membrane
