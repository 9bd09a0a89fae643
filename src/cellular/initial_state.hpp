#pragma once

#include "tile.hpp"

namespace meniscus::cellular {

/// Fills the tile's own cells with the water of time 0, once they have their bed. Collective.
void pour_water(const Case& setup, Tile& tile);
void empty_of_water(Tile& tile);

}  // namespace meniscus::cellular
