#include "membrane/flow/summary.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {

FlowSummary summarise(const Grid& grid, const Coupling& coupling, const std::vector<double>& velocities,
                      const FaceField<>& velocity, double density) {
  double energy = 0.0;
  for (std::size_t l = 0; l < velocities.size(); ++l) energy += coupling.links[l].volume() * square(velocities[l]);
  std::array<double, 2> most = {0.0, 0.0};  // the squares of the speed and of the crossing rate
  CellFinder cell_at(grid);
  for (const Node& node : coupling.nodes) {
    if (coupling.volumes.cell[node.cell] < 0.25) continue;  // its centre is well outside the liquid
    const Vec3 here = at_centre(grid, velocity, node.cell);
    most[0] = std::max(most[0], here.squaredNorm());
    most[1] = std::max(most[1], here.cwiseProduct(grid.metric().per_gaps(cell_at(node.cell))).squaredNorm());
  }
  grid.ranks().sum_and_max_each({&energy, 1}, most);
  return {0.5 * density * energy, std::sqrt(most[0]), std::sqrt(most[1])};
}

double energy_gained_by_move(const Grid& grid, const FaceField<>& velocity, const CutVolumes& from,
                             const CutVolumes& to) {
  double twice = 0.0;
  grid.for_each_cell([&](const Index3& cell, int index) {
    for (int axis = 0; axis < 3; ++axis) {
      const int face = grid.face(axis, index);
      if (to.face[face] == from.face[face] || !grid.has_inner_face(cell, axis)) continue;
      twice += (to.face[face] - from.face[face]) * grid.metric().face_volume(cell, axis) * square(velocity[face]);
    }
  });
  return 0.5 * grid.ranks().sum(twice);
}

}  // namespace meniscus::membrane
