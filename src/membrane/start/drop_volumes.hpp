#pragma once

#include "membrane/scene.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::membrane {

/// Scales the volumes of the pieces of each drop that the case gives by its volume, so that they add up to it. A drop
/// that runs into another shape is left as it is. Collective.
void give_drops_their_volumes(Scene& scene, const Case& setup);

}  // namespace meniscus::membrane
