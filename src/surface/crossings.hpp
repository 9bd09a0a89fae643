#pragma once

#include <array>
#include <vector>

#include "meniscus/surface/mesh.hpp"

namespace meniscus {

using TrianglePair = std::array<int, 2>;

/// Whether a triangle lies on a plane side of the tank.
inline bool is_on_plane(const Mesh& mesh, const Triangle& triangle) {
  if (!triangle.solid.is_side()) return false;
  const Corners x = mesh.positions(triangle);
  const int axis = triangle.solid.axis();
  return x[0][axis] == x[1][axis] && x[0][axis] == x[2][axis];
}

/// The pairs among the chosen triangles in which an edge of one passes through the other, or a solid is
/// wet twice over, or a contact line lies on a wet plane, in rising order. The search leaves out any region where all
/// the triangles face much the same way, but for the sides on which they end, so on a smooth surface it is quick.
std::vector<TrianglePair> find_crossings(const Mesh& mesh, const std::vector<int>& chosen);

}  // namespace meniscus
