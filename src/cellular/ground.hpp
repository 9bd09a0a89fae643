#pragma once

#include "banks.hpp"
#include "tile.hpp"

namespace meniscus::cellular {

/// Gives the tile and its halo their bed, roughness and soil, and finds the banks. Collective; throws InputError.
void lay_ground(const Case& setup, Tile& tile, Banks& banks);

/// How many cells of an area are not solid, over all ranks. Collective.
double open_cells(const Area& area, const Tile& tile);

}  // namespace meniscus::cellular
