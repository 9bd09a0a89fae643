#pragma once

#include "flow/flow.hpp"
#include "state.hpp"

// A case, as a `Flow` is told of it.

namespace meniscus::sph {

/// The threads are for sampling the solids. The case outlives it.
Setting setting_of(const Case& setup, int threads);
Scene scene_of(const Case& setup, const State& state);
/// For the step from `time` on, as yet without the bodies and the nozzles.
Forcing forcing_of(const Case& setup, double time, const Units& units);

inline Units units_of(const Case& setup, double dt) { return {setup.domain.spacing, setup.liquid.density, dt}; }

}  // namespace meniscus::sph
