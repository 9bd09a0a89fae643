#include "advection.hpp"

#include "meniscus/grid/interpolation.hpp"

namespace meniscus {

Arrivals advect(const Grid& grid, const Flow& flow, const StepWeights& weights, const Coupling& coupling,
                const Surface& surface) {
  // Each particle moves with its own velocity, extrapolated to the middle of the step.
  FaceField<> displacement = flow.velocity;
  FaceField<> expected = flow.velocity;
  const double cells_per_speed = weights.dt / grid.spacing();
  for (int face = 0; face < 3 * grid.size(); ++face) {
    const double latest = flow.velocity[face];
    const double earlier = flow.earlier_velocity[face];
    displacement[face] = cells_per_speed * (latest + 0.5 * weights.ratio * (latest - earlier));
    expected[face] = latest + weights.ratio * (latest - earlier);
  }

  Arrivals arrivals;
  arrivals.latest.reserve(coupling.links.size());
  arrivals.earlier.reserve(coupling.links.size());
  for (const Link& link : coupling.links) {
    Vec3 face = to_vector(grid.cell(link.lower.cell));
    face[link.axis] += 0.5;
    const Stencil<4> source(grid, departure_point(grid, displacement, face), link.axis);
    arrivals.latest.push_back(source(flow.velocity));
    arrivals.earlier.push_back(source(flow.earlier_velocity));
  }

  const Vec3 last_corner = to_vector(grid.lattice().cells) - Vec3::Constant(0.5);
  arrivals.expected.assign(surface.mesh().vertices.size(), Vec3::Zero());
  for (const int v : surface.owned_vertices()) {
    if (coupling.fluxes[v].empty()) continue;
    const Vec3 place = grid.lattice().coordinates(surface.mesh().vertices[v].position);
    const Vec3 source = departure_point(grid, displacement, place.cwiseMax(-0.5).cwiseMin(last_corner));
    arrivals.expected[v] = interpolate(grid, expected, source);
  }
  return arrivals;
}

}  // namespace meniscus
