#pragma once

#include <vector>

#include "meniscus/io/state.hpp"
#include "strip.hpp"

namespace meniscus::cellular {

/// The probes' values, from a strip whose halo is up to date. Collective.
std::vector<double> read_probes(const Case& setup, const Strip& strip);

Frame surface_frame(const Domain& domain, const Strip& strip);

/// All the fields but the bed, which the case gives. Collective.
void save_fields(const Strip& strip, StateWriter& state);
void load_fields(const StateReader& state, Strip& strip);

}  // namespace meniscus::cellular
