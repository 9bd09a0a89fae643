#pragma once

#include "membrane/state.hpp"
#include "meniscus/core/timers.hpp"

namespace meniscus::membrane {

/// Gives a state that has its first scene the pressure, the forces and the velocities of time 0. Collective.
void set_going(State& state, const Case& setup, Timers& timers);

}  // namespace meniscus::membrane
