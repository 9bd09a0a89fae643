#pragma once

#include <map>
#include <vector>

#include "meniscus/geometry/triangle_mesh.hpp"

namespace meniscus {

/// Joins corners that coincide, and those on open edges that lie within a millionth of the mesh's size of each other
/// or of another open edge. Drops empty and repeated facets, inner walls and unused points.
void weld(TriangleMesh& mesh);

/// For each edge that more than two facets share, its half-edges. `twins` is that of `twin_half_edges`.
std::vector<std::vector<int>> crowded_edges(const TriangleMesh& mesh, const std::vector<int>& twins);

/// Splits the triangle of each of some half-edges at one or more points, which are listed from its start to its end.
void split_half_edges(TriangleMesh& mesh, std::map<int, std::vector<int>> cuts);

/// Gives each of the shells that meet at an edge or a point of a welded mesh its own copy of it, so that every edge
/// has two facets. Throws a MeshError unless the mesh is closed.
void separate_shells(TriangleMesh& mesh);

/// The solids that the separate shells of a mesh bound, each with its facets turned to face out of it. A shell inside
/// another is a cavity. Shells share a solid unless they touch or overlap, so most meshes give one.
/// Throws a MeshError unless every shell encloses some volume.
std::vector<TriangleMesh> solids_of(TriangleMesh mesh);

}  // namespace meniscus
