#pragma once

#include "meniscus/io/state.hpp"
#include "tile.hpp"

namespace meniscus::cellular {

Frame surface_frame(const Domain& domain, const Tile& tile);

/// All the fields but those of the ground, which the case gives. Collective.
void save_fields(const Tile& tile, StateWriter& state);
/// A record that the checkpoint lacks starts anew. Water deeper than `wet_depth` then came at an unknown time.
void load_fields(const StateReader& state, double wet_depth, Tile& tile);

}  // namespace meniscus::cellular
