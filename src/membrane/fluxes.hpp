#pragma once

#include "coupling.hpp"
#include "scraps.hpp"

namespace meniscus {

/// By vertex, for the owned ones. Throws StepError if an edge reaches past the grid's halo. Collective.
std::vector<std::vector<Flux>> find_fluxes(const Grid& grid, const Surface& surface, const Scraps& scraps);

}  // namespace meniscus
