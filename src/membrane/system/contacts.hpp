#pragma once

#include <vector>

#include "membrane/system/freedoms.hpp"
#include "meniscus/bodies/collision.hpp"

namespace meniscus::membrane {

/// What the bodies are likely to do in a solve, in which their unknowns y make the displacements tau y.
struct Outlook {
  std::vector<Collision> collisions;  ///< those that will push
  std::vector<Vec6> displacements;    ///< that these leave
  std::vector<double> resistances;    ///< the scale of each body's own S
};

/// Keeps the foreseen contacts closed, and those that grip from sliding. Each has its foreseen impulse, and for the
/// rest a penalty far stiffer than its bodies' resistance. Only the rank that holds the bodies' rows calls this.
void add_contacts(BlockSystem& system, const SurfaceUnknowns& unknowns, const Outlook& outlook, double tau);

}  // namespace meniscus::membrane
