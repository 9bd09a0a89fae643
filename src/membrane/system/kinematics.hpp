#pragma once

#include "membrane/air/room.hpp"
#include "membrane/contact_lines/line_edges.hpp"

namespace meniscus::membrane {

/// How a scene may move, and the unknowns that say how it does. The scene must not change while this lives.
struct Kinematics {
  /// `blocks` has this rank's counts of unknowns, in which those of the surface and the bodies are filled in.
  /// Collective.
  Kinematics(const Case& setup, const Scene& placed, std::vector<int> blocks)
      : scene(placed),
        solids(setup, placed.bodies),
        pieces(measure_pieces(placed.surface, placed.volumes.size())),
        freedoms(find_freedoms(placed, solids)),
        line_edges(find_half_edges(placed.surface, freedoms, solids)),
        dry_faces(find_dry_faces(placed, setup.domain)),
        numbering(SurfaceUnknowns::number(placed, freedoms, std::move(blocks))),
        unknowns(placed, freedoms, numbering) {}
  Kinematics(const Kinematics&) = delete;
  Kinematics& operator=(const Kinematics&) = delete;

  const Mesh& mesh() const { return scene.surface.mesh(); }
  const std::vector<int>& owned_vertices() const { return scene.surface.owned_vertices(); }

  const Scene& scene;
  Solids solids;
  std::vector<Piece> pieces;
  std::vector<Freedom> freedoms;
  std::vector<HalfEdge> line_edges;
  std::vector<DryFace> dry_faces;
  Numbering numbering;
  SurfaceUnknowns unknowns;
};

}  // namespace meniscus::membrane
