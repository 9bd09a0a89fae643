#pragma once

#include "census.hpp"
#include "tile.hpp"

namespace meniscus::cellular {

/// Adds a depth of rain to the open cells in whole vectors of row j.
void add_rain(const Tile& tile, int j, Span span, double rain, Census& census);

/// Lets the soil there take what it can in a step, by Green and Ampt's law.
void soak(const Tile& tile, int j, Span span, double dt, Census& census);

}  // namespace meniscus::cellular
