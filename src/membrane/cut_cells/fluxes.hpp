#pragma once

#include <optional>

#include "membrane/cut_cells/coupling.hpp"
#include "membrane/cut_cells/scraps.hpp"

namespace meniscus::membrane {

/// None if an edge on this rank reaches past the grid's halo.
std::optional<Fluxes> find_fluxes(const Grid& grid, const Surface& surface, const Scraps& scraps);

}  // namespace meniscus::membrane
