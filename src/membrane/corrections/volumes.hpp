#pragma once

#include "membrane/scene.hpp"

namespace meniscus::membrane {

// A step is taken again if a piece's volume is off by more than this share, plus a few cells that a cut may take.
inline constexpr double repairable_share = 0.03;
inline constexpr double repairable_cells = 8.0;

/// Shifts each piece's free surface along its normals until it has its volume, and each pocket's until its gas has
/// room. Returns the largest error that it found in a piece, as a share of what a repair may make up. Collective.
double restore_volumes(Scene& scene, const Domain& domain);

}  // namespace meniscus::membrane
