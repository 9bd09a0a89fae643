#pragma once

#include <memory>
#include <vector>

#include "flow/flow.hpp"
#include "meniscus/core/timers.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/particles/shared_territory.hpp"

namespace meniscus::sph {

/// The case's liquid on the case's device. Throws InputError if that cannot hold it. Collective.
std::unique_ptr<Flow> make_flow(const Case& setup, SharedTerritory& territory, std::vector<Particle> particles,
                                Timers& timers);

}  // namespace meniscus::sph
