#pragma once

#include <array>

#include "meniscus/surface/mesh.hpp"

namespace meniscus {

// How each field on the surface crosses a remeshing. The editor does the rest.

/// Values at the vertices. A vertex that is made or moved takes those of its place, linearly.
inline constexpr std::array interpolated_fields = {&Vertex::mean_velocity, &Vertex::velocity,
                                                   &Vertex::earlier_velocity};

/// Amounts in the triangles. Those that an edit makes or reshapes share, by area, what the old ones held.
inline constexpr std::array conserved_fields = {&Triangle::tracer};

}  // namespace meniscus
