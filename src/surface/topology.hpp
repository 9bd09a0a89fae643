#pragma once

#include "editor.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus {

inline constexpr double squeezed_area = 0.1;  ///< in squared edges: a wet triangle with less may lie in a crease

/// Makes wet those free triangles at a vertex that have come to lie on a solid.
void wet_triangles(Editor& editor, const Surroundings& surroundings, int v);

/// Takes a contact line that has run into another solid across the crease and onto that solid, if its angle there lets
/// it go on: either advancing over dry solid, or receding over wet.
void cross_crease(Editor& editor, const Surroundings& surroundings, int v);

/// Opens a bridge where two parts of the free surface, or two contact lines on one solid, are face to face and about
/// to cross, and a dry patch where the free surface has come down to a wet solid. `longest_target` is the largest
/// `edge_length` to be joined.
void join_facing_surfaces(Editor& editor, const Surroundings& surroundings, double longest_target);

/// Opens a bridge between two vertices if they face each other and are far apart on the mesh, whatever the gap.
/// Returns whether it did.
bool join_if_facing(Editor& editor, const Surroundings& surroundings, int v, int other);

}  // namespace meniscus
