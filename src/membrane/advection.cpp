#include "advection.hpp"

#include "meniscus/grid/interpolation.hpp"

namespace meniscus {
namespace {

/// Trilinear, from the link's own side of a wall or a gap. `from` is where its liquid set out, in lattice coordinates.
void advect_on_side(const Grid& grid, const Flow& flow, const Link& link, const Vec3& side, const Vec3& from,
                    double& latest, double& earlier) {
  const Vec3 here = to_vector(grid.cell(link.lower.cell));
  const Vec3 place = from - 0.5 * Vec3::Unit(link.axis);
  const Eigen::Vector3i base = place.array().floor().cast<int>();
  Vec3 sum = Vec3::Zero();  // of the two velocities, and of the weights
  for (int c = 0; c < 8; ++c) {
    const Index3 cell = grid.clamped(corner_of({base[0], base[1], base[2]}, c));
    if (!grid.has_inner_face(cell, link.axis)) continue;
    const Vec3 offset = place - to_vector(corner_of({base[0], base[1], base[2]}, c));
    const double weight = (1.0 - offset.array().abs()).prod();
    const int face = grid.face(link.axis, grid.index(cell));
    if (const std::optional<SideValue> value = flow.sides.find(cell, link.axis, side)) {
      sum += weight * Vec3(value->latest, value->earlier, 1.0);
    } else {
      // This face had liquid on one side only, which is the right one if it lies that way.
      const double trust = (to_vector(cell) - here).dot(side) > 0.5 ? 1.0 : 1e-6;
      sum += trust * weight * Vec3(flow.velocity[face], flow.earlier_velocity[face], 1.0);
    }
  }
  if (sum[2] == 0.0) return;
  latest = sum[0] / sum[2];
  earlier = sum[1] / sum[2];
}

}  // namespace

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
  const auto departure = [&](const Link& link) {
    return departure_point(grid, displacement, to_vector(grid.cell(link.lower.cell)) + 0.5 * Vec3::Unit(link.axis));
  };
  for (const Link& link : coupling.links) {
    const Stencil<4> source(grid, departure(link), link.axis);
    arrivals.latest.push_back(source(flow.velocity));
    arrivals.earlier.push_back(source(flow.earlier_velocity));
  }
  for (const auto& [l, side] : coupling.sided_links) {
    const Link& link = coupling.links[l];
    advect_on_side(grid, flow, link, side, departure(link), arrivals.latest[l], arrivals.earlier[l]);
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
