#pragma once

#include <cmath>
#include <vector>

#include "membrane/scene.hpp"

namespace meniscus::membrane {

/// Of the free surface at a vertex; not a number where it has none.
struct LocalShape {
  double curvature = NAN;      ///< 1/m: the sum of the two principal ones, positive on a drop
  double contact_angle = NAN;  ///< apparent, in radians, on a contact line
};

/// By owned vertex. Collective.
std::vector<LocalShape> find_local_shapes(const Scene& scene, const Case& setup);

}  // namespace meniscus::membrane
