#include "membrane/flow/advection.hpp"

#include <algorithm>

#include "meniscus/grid/backtrace.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

/// Trilinear, from the link's own side of a wall or a gap. `from` is where its liquid set out, in lattice coordinates.
void advect_on_side(const Grid& grid, const Flow& flow, const Link& link, const Vec3& side, const Vec3& from,
                    double& latest, double& earlier) {
  const Vec3 here = to_vector(grid.cell(link.lower.cell));
  Vec3 sum = Vec3::Zero();  // of the two velocities, and of the weights
  for_each_corner(from - 0.5 * Vec3::Unit(link.axis), [&](const Index3& corner, double weight) {
    const Index3 cell = grid.clamped(corner);
    if (!grid.has_inner_face(cell, link.axis)) return;
    const int face = grid.face(link.axis, grid.index(cell));
    if (const std::optional<OneSidedValue> value = flow.one_sided.find(cell, link.axis, side)) {
      sum += weight * Vec3(value->latest, value->earlier, 1.0);
    } else {
      // This face had liquid on one side only, which is the right one if it lies that way.
      const double trust = (to_vector(cell) - here).dot(side) > 0.5 ? 1.0 : 1e-6;
      sum += trust * weight * Vec3(flow.velocity[face], flow.earlier_velocity[face], 1.0);
    }
  });
  if (sum[2] == 0.0) return;
  latest = sum[0] / sum[2];
  earlier = sum[1] / sum[2];
}

bool feeds_a_jet(const Mouth& mouth) {
  return mouth.port.kind == Port::Kind::discharge && mouth.value > 0.0 && mouth.area > 0.0;
}

std::vector<Backtrace::Opening> find_openings(const Grid& grid, const std::vector<Mouth>& mouths) {
  std::vector<Backtrace::Opening> openings;
  for (const Mouth& mouth : mouths) {
    if (!mouth.port.solid.is_side() || feeds_a_jet(mouth)) continue;
    openings.push_back(
        {mouth.port.solid, [&](const Index3& cell) { return mouth.port.covers(grid.metric().centre(cell)); }});
  }
  return openings;
}

/// The bores of the nozzles that feed through a side. Those on a body need none: the faces that it cuts carry the
/// nozzle's velocity, and the extension takes that into the body.
std::vector<Backtrace::Inlet> find_inlets(const Grid& grid, const std::vector<Mouth>& mouths) {
  std::vector<Backtrace::Inlet> inlets;
  for (const Mouth& mouth : mouths) {
    const Port& port = mouth.port;
    if (!port.solid.is_side() || !feeds_a_jet(mouth)) continue;
    const double cell = grid.metric().resolution(port.centre);
    const auto holds = [&port, cell](const Vec3& point) {
      return (point - port.centre).dot(port.axis) < 1e-6 * cell && port.covers(point);
    };
    const double reach = port.radius + Grid::halo * cell;
    inlets.push_back(
        {{port.centre.array() - reach, port.centre.array() + reach}, holds, mouth.value / mouth.area * port.axis});
  }
  return inlets;
}

}  // namespace

Arrivals advect(const Grid& grid, const Flow& flow, const StepWeights& weights, const Coupling& coupling,
                const Scene& scene, const std::vector<Mouth>& mouths) {
  const Surface& surface = scene.surface;
  // Each particle moves with its own velocity, extrapolated to the middle of the step.
  const Backtrace backtrace(grid, coupling.volumes.support, flow.velocity, flow.earlier_velocity,
                            {weights.dt * (1.0 + 0.5 * weights.ratio), -weights.dt * 0.5 * weights.ratio},
                            find_openings(grid, mouths), find_inlets(grid, mouths));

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
    if (!surface.contacts()[v].free || coupling.fluxes[v].empty() || coupling.volumes.support.isEmpty()) continue;
    const Vec3 place = grid.metric().coordinates(surface.mesh().vertices[v].position);
    arrivals.expected[v] = backtrace.carry_point(place, {1.0 + weights.ratio, -weights.ratio});
  }
  return arrivals;
}

}  // namespace meniscus::membrane
