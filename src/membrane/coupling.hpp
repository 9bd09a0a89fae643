#pragma once

#include <vector>

#include "meniscus/grid/cut_volumes.hpp"
#include "meniscus/parallel/numbering.hpp"
#include "meniscus/surface/surface.hpp"

namespace meniscus {

/// Where a pressure lives: one connected part of the liquid under a cell's hat. All that liquid counts as part 0.
struct Node {
  int cell;  ///< its index in the grid
  int part = 0;

  bool operator==(const Node&) const = default;
};

/// Where a velocity lives: the liquid that passes between two nodes through a face.
struct Link {
  int axis;
  int face;  ///< its index in a FaceField
  Node lower;
  Node upper;
};

/// B_ij, the integral of phi_i N_j n dA: the flow out of node i for a unit velocity of vertex j, in m^2.
struct Flux {
  Node node;
  Vec3 area;
};

/// The part of a body's wet surface in one dual cell.
struct WetPatch {
  Index3 dual_cell;
  int body;
  double area = 0.0;
  Vec3 moment = Vec3::Zero();  ///< the area times the centroid
};

/// How the surface cuts this rank's part of the grid. The volumes and the fluxes are exact integrals of the same
/// hats, so a uniform flow has no divergence, and a uniform pressure pushes along the normals only.
struct Coupling {
  CutVolumes volumes;
  std::vector<Node> nodes;
  std::vector<Link> links;
  std::vector<std::vector<Flux>> fluxes;  ///< by vertex, for the owned ones
  std::vector<WetPatch> patches;

  /// B^T p: the force of a pressure on each owned vertex.
  std::vector<Vec3> pushes(const CellField<>& pressure) const;
};

/// Throws StepError if an edge reaches past the grid's halo. Collective.
Coupling couple(const Grid& grid, const Surface& surface);
/// Its volumes alone. Collective.
CutVolumes cut_volumes(const Grid& grid, const Surface& surface);

/// The unknowns of the nodes, the halo's too.
class NodeNumbers {
 public:
  /// This rank's nodes are numbered in order from `first`. Collective.
  NodeNumbers(const Grid& grid, const std::vector<Node>& nodes, Unknown first);

  /// `no_unknown` for a sliver that no link reaches.
  Unknown operator()(const Node& node) const { return first_part_[node.cell] + node.part; }

 private:
  CellField<Unknown> first_part_;
};

}  // namespace meniscus
