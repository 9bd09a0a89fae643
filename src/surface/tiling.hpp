#pragma once

#include <functional>

#include "editor.hpp"
#include "meniscus/surface/surface.hpp"

namespace meniscus {

/// Has `edit` work on the surface around the `seeds`, which flag the vertices, ghosts too. Returns whether the shells
/// or the wet regions may have changed their topology. Collective.
///
/// The plane is cut into square tiles, and one rank edits the inside of each. Three passes with the tiles shifted
/// diagonally reach every edge. `longest_target` is the largest `edge_length` of the free surface.
bool edit_in_tiles(Surface& surface, std::vector<char> seeds, double longest_target,
                   const std::function<void(Editor&)>& edit);

}  // namespace meniscus
