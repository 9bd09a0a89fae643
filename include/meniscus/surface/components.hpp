#pragma once

#include <functional>
#include <vector>

#include "meniscus/surface/surface.hpp"

namespace meniscus {

/// The connected parts of some of a surface's triangles, numbered from 0 alike on all ranks.
struct Components {
  static constexpr int none = -1;

  std::vector<int> of_vertex;  ///< `none` for a vertex with no such triangle
  int count = 0;

  int of(const Triangle& triangle) const { return of_vertex[triangle.corners[0]]; }
};

/// Collective.
Components find_components(const Surface& surface, const std::function<bool(const Triangle&)>& counts);

/// The velocity of the centre of mass of the volume in each closed component. Collective.
std::vector<Vec3> measure_velocities(const Surface& surface, const Components& components);

/// A point from which to measure cones, near enough to keep their rounding small.
inline Vec3 tank_centre(const Surface& surface) { return surface.partition().lattice().bounds().center(); }

}  // namespace meniscus
