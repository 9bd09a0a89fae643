#include "membrane/contact_lines/line_edges.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::membrane {

std::vector<LineEdge> find_line_edges(const Mesh& mesh, const std::function<bool(int)>& is_on_line) {
  struct Directed {
    std::array<int, 2> ends;
    int triangle;
  };
  std::array<std::vector<Directed>, 2> sides;  // between vertices of lines: those of free triangles, and of wet ones
  std::vector<char> on_line(mesh.vertices.size());
  for (int v = 0; v < std::ssize(on_line); ++v) on_line[v] = is_on_line(v) ? 1 : 0;
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    const Index3& v = mesh.triangles[t].corners;
    for (int i = 0; i < 3; ++i) {
      const int next = v[(i + 1) % 3];
      if (on_line[v[i]] == 0 || on_line[next] == 0) continue;
      sides[mesh.triangles[t].is_free() ? 0 : 1].push_back({{v[i], next}, t});
    }
  }
  std::ranges::sort(sides[1], {}, &Directed::ends);

  std::vector<LineEdge> edges;
  for (const auto& [ends, t] : sides[0]) {
    const std::array back = {ends[1], ends[0]};
    const auto wet = std::ranges::lower_bound(sides[1], back, {}, &Directed::ends);
    if (wet != sides[1].end() && wet->ends == back) edges.push_back({ends, t, mesh.triangles[wet->triangle].solid});
  }
  return edges;
}

std::vector<HalfEdge> find_half_edges(const Surface& surface, const std::vector<Freedom>& freedoms,
                                      const Solids& solids) {
  const Mesh& mesh = surface.mesh();
  std::vector<HalfEdge> halves;
  for (const auto& [ends, t, solid] :
       find_line_edges(mesh, [&](int v) { return freedoms[v].contact.on_contact_line(); })) {
    const Index3 corners = mesh.triangles[t].from(ends[0]);
    const Corners x = mesh.positions(corners);
    const Vec3 along = (x[1] - x[0]).normalized();
    const Vec3 free_normal = area_vector(x);
    for (const int v : ends) {
      if (!std::ranges::binary_search(surface.owned_vertices(), v)) continue;
      const Vec3 outward = along.cross(solids.nearest(solid, mesh.vertices[v].position).normal).normalized();
      const double angle = 0.5 * pi - std::atan2(free_normal.dot(outward.cross(along)), free_normal.dot(outward));
      halves.push_back({v, solid, 0.5 * (x[1] - x[0]).norm(), outward, angle, freedoms[corners[2]].contact.is_dry()});
    }
  }
  return halves;
}

}  // namespace meniscus::membrane
