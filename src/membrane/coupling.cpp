#include "coupling.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

void add_flux(std::vector<Flux>& fluxes, const Node& node, const Vec3& area) {
  const auto found = std::find_if(fluxes.begin(), fluxes.end(), [&](const Flux& flux) { return flux.node == node; });
  if (found != fluxes.end()) {
    found->area += area;
    return;
  }
  fluxes.reserve(32);
  fluxes.push_back({node, area});
}

/// Calls visit(triangle, corners, area vector, fragment) for the fragments of each triangle that this rank holds, and
/// returns the volumes that they enclose. Collective.
template <class Visit>
CutVolumes clip_surface(const Grid& grid, const Mesh& mesh, Visit visit) {
  const Lattice& lattice = grid.lattice();
  VolumeIntegrator integrator(grid);
  std::vector<Fragment> fragments;
  for (const Triangle& triangle : mesh.triangles) {
    // The walls and the floor do not move, and hold no liquid beneath them.
    if (!triangle.is_free() && triangle.solid < tank_lid) continue;
    const Corners x = mesh.positions(triangle);
    const Vec3 area = area_vector(x);
    clip_triangle({lattice.coordinates(x[0]), lattice.coordinates(x[1]), lattice.coordinates(x[2])}, lattice.cells,
                  fragments);
    for (const Fragment& fragment : fragments) {
      integrator.add(fragment, area.z() / square(lattice.spacing));
      visit(triangle, x, area, fragment);
    }
  }
  return integrator.finish();
}

void find_nodes_and_links(const Grid& grid, Coupling& coupling) {
  grid.for_each_cell([&](const Index3& cell, int index) {
    bool linked = false;
    for (int axis = 0; axis < 3; ++axis) {
      const int face = grid.face(axis, index);
      linked |= cell[axis] > 0 && coupling.volumes.face[face - grid.stride(axis)] > 0.0;
      if (!grid.has_inner_face(cell, axis) || coupling.volumes.face[face] == 0.0) continue;
      coupling.links.push_back({axis, face, {index}, {index + grid.stride(axis)}});
      linked = true;
    }
    if (linked) coupling.nodes.push_back({index});
  });
}

}  // namespace

CutVolumes cut_volumes(const Grid& grid, const Surface& surface) {
  return clip_surface(grid, surface.mesh(), [](const Triangle&, const Corners&, const Vec3&, const Fragment&) {});
}

Coupling couple(const Grid& grid, const Surface& surface) {
  const Mesh& mesh = surface.mesh();
  const Rectangle reachable = grid.mine().padded(Grid::halo);
  std::vector<bool> owned(mesh.vertices.size(), false);
  for (const int v : surface.owned_vertices()) owned[v] = true;

  Coupling coupling;
  coupling.fluxes.resize(mesh.vertices.size());
  std::map<std::pair<int, int>, WetPatch> patches;
  bool out_of_reach = false;
  const auto integrate = [&](const Triangle& triangle, const Corners& x, const Vec3& area, const Fragment& fragment) {
    for (int c = 0; c < 8; ++c) {
      const Index3 cell = grid.clamped(corner_of(fragment.dual_cell, c));
      for (int j = 0; j < 3; ++j) {
        if (!owned[triangle.corners[j]]) continue;
        out_of_reach |= !reachable.contains(cell[0], cell[1]);
        add_flux(coupling.fluxes[triangle.corners[j]], {grid.index(cell)}, fragment.hats(c, j) * area);
      }
    }
    const Index3 home = grid.clamped(fragment.dual_cell);
    if (triangle.solid < first_body || !grid.mine().contains(home[0], home[1])) return;
    const WetPatch empty{fragment.dual_cell, triangle.solid - first_body};
    WetPatch& patch = patches.try_emplace({grid.index(fragment.dual_cell), empty.body}, empty).first->second;
    const Vec3 shares = area.norm() * fragment.hats.colwise().sum();
    patch.area += shares.sum();
    patch.moment += shares[0] * x[0] + shares[1] * x[1] + shares[2] * x[2];
  };
  coupling.volumes = clip_surface(grid, mesh, integrate);
  if (grid.ranks().any(out_of_reach)) throw StepError("an edge of the surface has grown several cells long");
  for (const auto& entry : patches) {
    if (entry.second.area > 1e-9 * square(grid.spacing())) coupling.patches.push_back(entry.second);
  }
  find_nodes_and_links(grid, coupling);
  return coupling;
}

std::vector<Vec3> Coupling::pushes(const CellField<>& pressure) const {
  std::vector<Vec3> forces(fluxes.size(), Vec3::Zero());
  for (std::size_t v = 0; v < fluxes.size(); ++v) {
    for (const Flux& flux : fluxes[v]) forces[v] += pressure[flux.node.cell] * flux.area;
  }
  return forces;
}

NodeNumbers::NodeNumbers(const Grid& grid, const std::vector<Node>& nodes, Unknown first)
    : first_part_(grid.cell_field(no_unknown)) {
  for (const Node& node : nodes) first_part_[node.cell] = first++ - node.part;
  grid.fill_halo(first_part_);
}

}  // namespace meniscus
