#pragma once

#include <cstdint>

#include "coupling.hpp"

namespace meniscus {

/// For each dual cell, the ways that the surface in it faces: bit 2 axis + (0 or 1) is down or up that axis.
using Facings = CellField<std::uint8_t>;

std::uint8_t facings_of(const Vec3& area);

/// Where a thin solid or a gap cuts the liquid under a cell's hat into parts, gives each part a node, links and fluxes
/// of its own. `integrator` has had all of the surface. Collective.
void split_parts(Coupling& coupling, const Grid& grid, const Surface& surface, const Facings& facings,
                 const VolumeIntegrator& integrator);

}  // namespace meniscus
