#pragma once

#include "meniscus/geometry/triangle_mesh.hpp"

namespace meniscus {

/// Joins corners that coincide, and those on open edges that lie within a millionth of the mesh's size of each other.
/// Drops empty and repeated facets and unused points.
void weld(TriangleMesh& mesh);

/// Turns the facets of a welded mesh so that all face out of the solid. A shell inside another is a cavity.
/// Throws a MeshError unless the mesh is closed, and its shells enclose some volume and keep clear of each other.
void orient_outward(TriangleMesh& mesh);

}  // namespace meniscus
