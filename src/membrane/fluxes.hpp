#pragma once

#include "coupling.hpp"
#include "scraps.hpp"

namespace meniscus {

/// Throws StepError if an edge reaches past the grid's halo. Collective.
Fluxes find_fluxes(const Grid& grid, const Surface& surface, const Scraps& scraps);

}  // namespace meniscus
