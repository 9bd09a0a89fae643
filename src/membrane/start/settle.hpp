#pragma once

#include "membrane/scene.hpp"
#include "meniscus/core/timers.hpp"
#include "meniscus/model/model.hpp"

namespace meniscus::membrane {

/// Brings the liquid and the bodies to the nearest equilibrium, each body keeping its x, y and heading. It needs no
/// grid. Throws RunError if they do not come to rest. Collective.
void settle(Scene& scene, const Case& setup, const StopCheck& stop_if_asked, Timers& timers);

}  // namespace meniscus::membrane
