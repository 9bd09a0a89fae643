#pragma once

#include "meniscus/surface/surface.hpp"

namespace meniscus {

/// Takes back, by one move along the normals, what each empty bubble has grown at its vertices' mean velocity over the
/// time `dt`. A bubble is enclosed by liquid, alone or with bodies and one corner of the tank; it is empty unless
/// `holds_gas` at some vertex. Returns whether there is any. Collective.
bool hold_back_bubbles(Surface& surface, double dt, const std::function<bool(const Vertex&)>& holds_gas);

}  // namespace meniscus
