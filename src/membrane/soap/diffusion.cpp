#include "membrane/soap/diffusion.hpp"

#include <algorithm>

#include "meniscus/solver/block_system.hpp"

namespace meniscus::membrane {

std::vector<double> lumped_areas(const Mesh& mesh) {
  std::vector<double> areas(mesh.vertices.size(), 0.0);
  for (const Triangle& triangle : mesh.triangles) {
    if (!triangle.is_free()) continue;
    const double third = area_vector(mesh.positions(triangle)).norm() / 3.0;
    for (const int v : triangle.corners) areas[v] += third;
  }
  return areas;
}

// The unknown is the change of the values, so the solver's tolerance is a share of that.
std::vector<double> diffused(const Surface& surface, std::vector<double> values,
                             const std::function<double(const Triangle&)>& squared_length) {
  const Mesh& mesh = surface.mesh();
  const std::vector<double> areas = lumped_areas(mesh);
  std::vector<int> free = surface.owned_vertices();
  std::erase_if(free, [&](int v) { return areas[v] == 0.0; });
  BlockSystem system(Numbering(surface.ranks(), {static_cast<int>(free.size())}));
  if (system.numbering().total() == 0) return values;
  std::vector<Unknown> unknowns(values.size(), no_unknown);
  for (int n = 0; n < std::ssize(free); ++n) {
    unknowns[free[n]] = system.numbering().first() + n;
    system.add(unknowns[free[n]], unknowns[free[n]], areas[free[n]]);
  }
  surface.share(unknowns);
  surface.share(values);
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const double weight = triangle.is_free() ? squared_length(triangle) : 0.0;
    for (int i = 0; i < 3 && weight > 0.0; ++i) {
      constexpr double sharpest = 20.0;  // cotangent
      const auto [tip, a, b] = triangle.from(triangle.corners[i]);
      const Corners x = mesh.positions(Index3{tip, a, b});
      const double along = (x[1] - x[0]).dot(x[2] - x[0]);
      if (along <= 0.0 || unknowns[a] == no_unknown || unknowns[b] == no_unknown) continue;
      const double conductance = 0.5 * weight * std::min(along / (2.0 * area_vector(x).norm()), sharpest);
      system.add(unknowns[a], unknowns[a], conductance);
      system.add(unknowns[b], unknowns[b], conductance);
      system.add_pair(unknowns[a], unknowns[b], -conductance);
      system.add_to_right_side(unknowns[a], conductance * (values[b] - values[a]));
      system.add_to_right_side(unknowns[b], conductance * (values[a] - values[b]));
    }
  }
  Timers uncounted;  // all of it counts as the soap's
  const Solution solution =
      std::move(system).solve({"soap_", {{"film", BlockMethod::Kind::mesh_aggregation, 1.0}}, {0}, 1e-5}, uncounted);
  for (std::size_t n = 0; n < free.size(); ++n) values[free[n]] += solution.values[n];
  return values;
}

}  // namespace meniscus::membrane
