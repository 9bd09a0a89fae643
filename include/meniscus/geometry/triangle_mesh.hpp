#pragma once

#include <vector>

#include "meniscus/core/vec.hpp"

namespace meniscus {

/// A plain mesh, held whole. Corners run anticlockwise seen from outside.
struct TriangleMesh {
  std::vector<Vec3> points;
  std::vector<Index3> triangles;
};

}  // namespace meniscus
