#pragma once

#include "meniscus/surface/surface.hpp"

namespace meniscus {

/// Takes back, by one move along the normals, what each pocket of trapped air has grown at its vertices' mean velocity
/// over the time `dt`. Air is trapped if liquid encloses it, alone or with bodies and one corner of the tank. Returns
/// whether there is any. Collective.
bool hold_back_bubbles(Surface& surface, double dt);

}  // namespace meniscus
