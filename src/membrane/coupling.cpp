#include "coupling.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "meniscus/core/error.hpp"
#include "parts.hpp"
#include "solids.hpp"

namespace meniscus {
namespace {

void add_flux(std::vector<Flux>& fluxes, const Flux& more) {
  const auto found =
      std::ranges::find_if(fluxes, [&](const Flux& flux) { return flux.node == more.node && flux.wet == more.wet; });
  if (found != fluxes.end()) {
    found->area += more.area;
    return;
  }
  fluxes.reserve(32);
  fluxes.push_back(more);
}

/// The walls and a plane floor do not move, and hold no liquid beneath them.
bool cuts_grid(const Triangle& triangle, const Domain& domain) {
  return triangle.is_free() || triangle.solid == tank_lid || !is_plane(domain, triangle.solid);
}

bool has_no_slip(const Triangle& triangle, const Domain& domain) {
  return !triangle.is_free() && (triangle.solid >= first_body || !wall_of(domain, triangle.solid).slip);
}

void clip(const Corners& x, const Lattice& lattice, std::vector<Fragment>& fragments) {
  clip_triangle({lattice.coordinates(x[0]), lattice.coordinates(x[1]), lattice.coordinates(x[2])}, lattice.cells,
                fragments);
}

/// Gathers all that a Coupling needs from the fragments of each triangle that this rank holds.
class Clipping {
 public:
  Clipping(const Grid& grid, const Surface& surface, const Domain& domain)
      : integrator(grid),
        facings(grid.cell_field<std::uint8_t>()),
        grid_(grid),
        owned_(surface.mesh().vertices.size()) {
    const Mesh& mesh = surface.mesh();
    for (const int v : surface.owned_vertices()) owned_[v] = true;
    coupling.fluxes.resize(mesh.vertices.size());
    std::vector<Fragment> fragments;
    for (const Triangle& triangle : mesh.triangles) {
      const bool cuts = cuts_grid(triangle, domain);
      const bool sticks = has_no_slip(triangle, domain);
      coupling.cuts_grid.push_back(cuts);
      if (!cuts && !sticks) continue;
      const Corners x = mesh.positions(triangle);
      clip(x, grid.lattice(), fragments);
      if (cuts) add_cuts(triangle, area_vector(x), fragments);
      if (sticks) add_patches(triangle.solid, x, fragments);
    }
    for (const auto& entry : patches_) {
      if (entry.second.area > 1e-9 * square(grid.spacing())) coupling.patches.push_back(entry.second);
    }
  }

  Coupling coupling;
  VolumeIntegrator integrator;
  Facings facings;
  bool out_of_reach = false;

 private:
  void add_cuts(const Triangle& triangle, const Vec3& area, const std::vector<Fragment>& fragments) {
    const Rectangle reachable = grid_.mine().padded(Grid::halo);
    const std::uint8_t facing = facings_of(area);
    for (const Fragment& fragment : fragments) {
      const Index3& dual = fragment.dual_cell;
      integrator.add(fragment, area.z() / square(grid_.spacing()));
      if (reachable.contains(dual[0], dual[1])) facings[grid_.index(dual)] |= facing;
      for (int c = 0; c < 8; ++c) {
        const Index3 cell = grid_.clamped(corner_of(dual, c));
        for (int j = 0; j < 3; ++j) {
          if (!owned_[triangle.corners[j]]) continue;
          out_of_reach |= !reachable.contains(cell[0], cell[1]);
          add_flux(coupling.fluxes[triangle.corners[j]],
                   {{grid_.index(cell)}, fragment.hats(c, j) * area, !triangle.is_free()});
        }
      }
    }
  }

  void add_patches(int solid, const Corners& x, const std::vector<Fragment>& fragments) {
    for (const Fragment& fragment : fragments) {
      const Index3 home = grid_.clamped(fragment.dual_cell);
      if (!grid_.mine().contains(home[0], home[1])) continue;
      const WetPatch empty{fragment.dual_cell, solid};
      WetPatch& patch = patches_.try_emplace({grid_.index(fragment.dual_cell), solid}, empty).first->second;
      const Vec3 shares = area_vector(x).norm() * fragment.hats.colwise().sum();
      patch.area += shares.sum();
      patch.moment += shares[0] * x[0] + shares[1] * x[1] + shares[2] * x[2];
    }
  }

  const Grid& grid_;
  std::vector<bool> owned_;
  std::map<std::pair<int, int>, WetPatch> patches_;
};

void find_nodes_and_links(const Grid& grid, Coupling& coupling) {
  grid.for_each_cell([&](const Index3& cell, int index) {
    bool linked = false;
    for (int axis = 0; axis < 3; ++axis) {
      const int face = grid.face(axis, index);
      linked |= cell[axis] > 0 && coupling.volumes.face[face - grid.stride(axis)] > 0.0;
      if (!grid.has_inner_face(cell, axis) || coupling.volumes.face[face] == 0.0) continue;
      coupling.links.push_back({axis, face, {index}, {index + grid.stride(axis)}, coupling.volumes.face[face]});
      linked = true;
    }
    if (linked) coupling.nodes.push_back({index});
  });
  coupling.main_links = static_cast<int>(coupling.links.size());
}

}  // namespace

CutVolumes cut_volumes(const Grid& grid, const Surface& surface, const Domain& domain) {
  VolumeIntegrator integrator(grid);
  std::vector<Fragment> fragments;
  for (const Triangle& triangle : surface.mesh().triangles) {
    if (!cuts_grid(triangle, domain)) continue;
    const Corners x = surface.mesh().positions(triangle);
    clip(x, grid.lattice(), fragments);
    for (const Fragment& fragment : fragments) integrator.add(fragment, area_vector(x).z() / square(grid.spacing()));
  }
  return integrator.finish();
}

Coupling couple(const Grid& grid, const Surface& surface, const Domain& domain) {
  Clipping clipping(grid, surface, domain);
  if (grid.ranks().any(clipping.out_of_reach)) throw StepError("an edge of the surface has grown several cells long");
  Coupling coupling = std::move(clipping.coupling);
  coupling.volumes = clipping.integrator.finish();
  find_nodes_and_links(grid, coupling);
  split_parts(coupling, grid, surface, clipping.facings, clipping.integrator);
  return coupling;
}

std::vector<Push> Coupling::pushes(const NodeField& pressure) const {
  std::vector<Push> forces(fluxes.size());
  for (std::size_t v = 0; v < fluxes.size(); ++v) {
    for (const Flux& flux : fluxes[v]) forces[v].add(pressure[flux.node] * flux.area, flux.wet);
  }
  return forces;
}

NodeNumbers::NodeNumbers(const Grid& grid, const std::vector<Node>& nodes, Unknown first)
    : first_part_(grid.cell_field(no_unknown)) {
  for (const Node& node : nodes) first_part_[node.cell] = first++ - node.part;
  grid.fill_halo(first_part_);
}

}  // namespace meniscus
