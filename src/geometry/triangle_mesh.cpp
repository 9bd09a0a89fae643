#include "meniscus/geometry/triangle_mesh.hpp"

#include <algorithm>
#include <utility>

namespace meniscus {

std::vector<Bounds> triangle_bounds(const TriangleMesh& mesh) {
  std::vector<Bounds> boxes;
  boxes.reserve(mesh.triangles.size());
  for (const Index3& triangle : mesh.triangles) boxes.push_back(bounds_of(mesh.corners(triangle)));
  return boxes;
}

std::vector<int> twin_half_edges(const TriangleMesh& mesh) {
  struct Side {
    std::pair<int, int> ends;
    int half_edge = 0;
  };
  std::vector<Side> sides(3 * mesh.triangles.size());
  for (int h = 0; h < std::ssize(sides); ++h) sides[h] = {std::minmax({start_vertex(mesh, h), end_vertex(mesh, h)}), h};
  std::ranges::stable_sort(sides, {}, &Side::ends);

  std::vector<int> twins(sides.size(), open_edge);
  for (auto first = sides.begin(); first != sides.end();) {
    const auto last = std::find_if(first, sides.end(), [&](const Side& side) { return side.ends != first->ends; });
    if (last - first == 2) {
      twins[first[0].half_edge] = first[1].half_edge;
      twins[first[1].half_edge] = first[0].half_edge;
    } else if (last - first > 2) {
      std::for_each(first, last, [&](const Side& side) { twins[side.half_edge] = crowded_edge; });
    }
    first = last;
  }
  return twins;
}

}  // namespace meniscus
