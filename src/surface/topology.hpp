#pragma once

#include "editor.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus {

/// Makes wet those free triangles at a vertex that have come to lie on a solid.
void wet_triangles(Editor& editor, const Surroundings& surroundings, int v);

}  // namespace meniscus
