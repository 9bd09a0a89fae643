#pragma once

#include <vector>

#include "meniscus/geometry/triangle_mesh.hpp"

namespace meniscus {

/// A circular cross-section of a tube.
struct Ring {
  Vec3 centre;
  Vec3 axis;  ///< unit, towards the next ring
  double radius;
};

/// Adds a closed tube with `sides` corners on each ring. The first and last rings are taken as points.
void add_tube(TriangleMesh& mesh, const std::vector<Ring>& rings, int sides);

enum class TubeEnd { first, last };

/// Adds the rings of one end of a tube: the disc `core` grown by `rounding`, with `steps` in the quarter circle.
void add_rounded_end(std::vector<Ring>& rings, TubeEnd end, const Ring& core, double rounding, int steps);

}  // namespace meniscus
