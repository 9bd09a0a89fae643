#include "membrane/flow/summary.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {

FlowSummary summarise(const Grid& grid, const Coupling& coupling, const std::vector<double>& velocities,
                      const FaceField<>& velocity, double density) {
  double energy = 0.0;
  for (std::size_t l = 0; l < velocities.size(); ++l) energy += coupling.links[l].volume * square(velocities[l]);
  double fastest = 0.0;
  for (const Node& node : coupling.nodes) {
    if (coupling.volumes.cell[node.cell] < 0.25) continue;  // its centre is well outside the liquid
    fastest = std::max(fastest, at_centre(grid, velocity, node.cell).squaredNorm());
  }
  return {0.5 * density * cube(grid.spacing()) * grid.ranks().sum(energy), std::sqrt(grid.ranks().max(fastest))};
}

}  // namespace meniscus::membrane
