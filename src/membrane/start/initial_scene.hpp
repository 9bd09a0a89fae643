#pragma once

#include "membrane/scene.hpp"

namespace meniscus::membrane {

/// The bodies, and an even mesh around the initial liquid with its exact volume, all at rest. Collective.
Scene make_scene(const Case& setup, const Partition& partition);

/// Gives the bodies and the mesh their initial velocities. Collective.
void set_in_motion(Scene& scene, const Case& setup);

}  // namespace meniscus::membrane
