#pragma once

#include "meniscus/core/timers.hpp"
#include "scene.hpp"

namespace meniscus {

enum class Impact { none, happened };

/// Moves the surface and the bodies on by their drifts for a time dt, stopping bodies at other solids and repairing
/// the mesh on the way. Collective.
Impact predict(Scene& scene, const Case& setup, double dt, Timers& timers);

}  // namespace meniscus
