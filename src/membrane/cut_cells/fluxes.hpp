#pragma once

#include "membrane/cut_cells/coupling.hpp"
#include "membrane/cut_cells/scraps.hpp"

namespace meniscus::membrane {

/// Throws StepError if an edge reaches past the grid's halo. Collective.
Fluxes find_fluxes(const Grid& grid, const Surface& surface, const Scraps& scraps);

}  // namespace meniscus::membrane
