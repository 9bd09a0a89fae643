#include "membrane/flow/advection.hpp"

#include <algorithm>

#include "meniscus/grid/backtrace.hpp"

namespace meniscus::membrane {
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
    if (const std::optional<OneSidedValue> value = flow.one_sided.find(cell, link.axis, side)) {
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
  const double cells_per_speed = weights.dt / grid.spacing();
  const Backtrace backtrace(grid, coupling.volumes.support, flow.velocity, flow.earlier_velocity,
                            {cells_per_speed * (1.0 + 0.5 * weights.ratio), -cells_per_speed * 0.5 * weights.ratio});

  const std::size_t count = coupling.links.size();
  Arrivals arrivals{std::vector<double>(count), std::vector<double>(count),
                    std::vector<Vec3>(surface.mesh().vertices.size(), Vec3::Zero())};
  CellFinder cell_at(grid);
  const auto face_of = [&](const Link& link) { return Backtrace::Face{cell_at(link.lower.cell), link.axis}; };
  std::array<Backtrace::Face, 256> faces;
  for (std::size_t first = 0; first < count; first += faces.size()) {
    const auto links = std::span(coupling.links).subspan(first, std::min(faces.size(), count - first));
    std::ranges::transform(links, faces.begin(), face_of);
    backtrace.carry_faces(std::span(faces).first(links.size()), &arrivals.latest[first], &arrivals.earlier[first]);
  }
  for (const auto& [l, side] : coupling.sided_links) {
    const Link& link = coupling.links[l];
    advect_on_side(grid, flow, link, side, backtrace.departure(face_of(link)), arrivals.latest[l], arrivals.earlier[l]);
  }
  for (const int v : surface.owned_vertices()) {
    if (coupling.fluxes[v].empty() || coupling.volumes.support.isEmpty()) continue;
    const Vec3 place = grid.lattice().coordinates(surface.mesh().vertices[v].position);
    arrivals.expected[v] = backtrace.carry_point(place, {1.0 + weights.ratio, -weights.ratio});
  }
  return arrivals;
}

}  // namespace meniscus::membrane
