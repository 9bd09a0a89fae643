#pragma once

#include <span>
#include <vector>

#include "membrane/system/freedoms.hpp"
#include "meniscus/grid/cut_volumes.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/solver/numbering.hpp"
#include "meniscus/surface/surface.hpp"

namespace meniscus::membrane {

/// Where a pressure lives: one connected part of the liquid under a cell's basis function. Part 0 is the largest.
struct Node {
  int cell : 29;  ///< its index in the grid
  int part : 3 = 0;

  bool operator==(const Node&) const = default;
};

/// A value for each node, with room for the halo's.
struct NodeField {
  std::vector<CellField<>> parts;

  double& operator[](const Node& node) { return parts[node.part][node.cell]; }
  double operator[](const Node& node) const { return parts[node.part][node.cell]; }
};

/// Where a velocity lives: the liquid that passes between two nodes through a face.
struct Link {
  int axis;
  int face;  ///< its index in a FaceField
  Node lower;
  Node upper;
  double aperture;  ///< m^2
  double length;    ///< between the centres of the two cells

  double volume() const { return aperture * length; }
};

/// A link that shares its face, or a node that shares its cell, and the direction in which it lies from the others.
template <class Place>
struct Sided {
  Place place;
  Vec3 side;
};

/// B_ij, the integral of phi_i N_j n dA: the flow out of node i for a unit velocity of vertex j, in m^2.
struct Flux {
  Node node;
  bool wet = false;  ///< through wet triangles, which a vertex's own speed does not move; see Push
  Vec3 area;
};

/// The fluxes of each owned vertex.
class Fluxes {
 public:
  Fluxes() = default;
  /// Makes room for about so many fluxes.
  Fluxes(std::size_t vertices, std::size_t expected) : stretches_(vertices) { all_.reserve(expected); }

  std::size_t vertices() const { return stretches_.size(); }
  std::size_t count() const { return all_.size(); }
  std::span<const Flux> operator[](std::size_t v) const {
    return {all_.data() + stretches_[v].first, stretches_[v].count};
  }

  /// Drops a vertex's fluxes. Those that are added next are its new ones.
  void begin(std::size_t v) {
    stretches_[v] = {all_.size(), 0};
    open_ = v;
  }
  Flux& add() {
    ++stretches_[open_].count;
    return all_.emplace_back();
  }

 private:
  struct Stretch {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  std::vector<Stretch> stretches_;
  std::vector<Flux> all_;
  std::size_t open_ = 0;
};

/// A flux for the velocity of a body at a point, and not of a vertex.
struct BodyFlux {
  Flux flux;
  int body;
  Vec3 point;
};

/// The part of a solid's wet surface in one dual cell, if the liquid sticks to it.
struct WetPatch {
  Index3 dual_cell;
  SolidId solid;
  double area = 0.0;
  Vec3 moment = Vec3::Zero();  ///< the area times the centroid
};

/// How the surface cuts this rank's part of the grid. The volumes and the fluxes are exact integrals of the same
/// basis functions, so a uniform flow has no divergence, and a uniform pressure pushes along the normals only.
struct Coupling {
  CutVolumes volumes;
  std::vector<Node> nodes;
  std::vector<Link> links;  ///< first the largest of each face
  int main_links = 0;       ///< the count of those
  Fluxes fluxes;
  std::vector<WetPatch> patches;

  // Where a thin solid or a gap parts the liquid.
  int most_parts = 1;                   ///< of any cell, on any rank
  std::vector<Sided<int>> sided_links;  ///< by index; those of a face are together, the largest first
  std::vector<Sided<Node>> sided_nodes;
  std::vector<BodyFlux> body_fluxes;

  /// Every part has the same `values`.
  NodeField node_field(CellField<> values) const;
  /// B^T p: the force of a pressure on an owned vertex, or on each of the free surface.
  Push push(std::size_t v, const NodeField& pressure) const;
  std::vector<Push> pushes(const Surface& surface, const NodeField& pressure) const;
};

/// Throws StepError if an edge reaches past the grid's halo, or the surface crosses itself. Collective.
Coupling couple(const Grid& grid, const Surface& surface, const Case& setup);
/// Its volumes alone. Collective.
CutVolumes cut_volumes(const Grid& grid, const Surface& surface, const Domain& domain);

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

}  // namespace meniscus::membrane
