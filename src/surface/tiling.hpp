#pragma once

#include <functional>

#include "editor.hpp"
#include "meniscus/surface/surface.hpp"

namespace meniscus {

// Flags are by vertex, ghosts too.

/// Flags the neighbours of the flagged vertices. Collective.
void spread_on_mesh(const Surface& surface, std::vector<char>& flags);
/// Flags the vertices within a cell and an edge of the flagged ones, which may be on another sheet. Collective.
void spread_in_space(const Surface& surface, std::vector<char>& flags);

/// Has `edit` work on the flagged `seeds`, with two rings of neighbours that it may change too. Returns whether the
/// shells or the wet regions may have changed their topology. Collective.
///
/// The plane is cut into square tiles, and one rank edits the inside of each. Three passes with the tiles shifted
/// diagonally reach every edge. `longest_target` is the largest `edge_length` of the free surface.
bool edit_in_tiles(Surface& surface, std::vector<char> seeds, double longest_target,
                   const std::function<void(Editor&)>& edit);

}  // namespace meniscus
