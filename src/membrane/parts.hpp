#pragma once

#include "coupling.hpp"
#include "scraps.hpp"

namespace meniscus {

/// Where a thin solid or a gap cuts the liquid under a cell's hat into parts, gives each part a node, links and fluxes
/// of its own. `integrator` has had all of the surface. Collective.
void split_parts(Coupling& coupling, const Grid& grid, const Surface& surface, const Scraps& scraps,
                 const VolumeIntegrator& integrator);

}  // namespace meniscus
