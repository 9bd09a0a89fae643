#pragma once

#include "editor.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus {

// Geometry around the editable vertices of a mesh under repair.

inline double length(const Editor& editor, int a, int b) { return (editor.position(a) - editor.position(b)).norm(); }

inline double target_length(const Editor& editor, int a, int b) {
  return 0.5 * (editor.vertex(a).edge_length + editor.vertex(b).edge_length);
}

/// Whether an edge parts two surfaces: a contact line, or an edge of the tank.
inline bool is_seam(const Editor& editor, const Edge& edge) {
  return editor.triangle(edge.left).solid != editor.triangle(edge.right).solid;
}

/// The unit normal at a vertex of its triangles on one surface.
Vec3 vertex_normal(const Editor& editor, int v, SolidId solid);

/// The unit vector along a solid that leaves its wet triangles, at a vertex on their border.
Vec3 across_seam(const Editor& editor, const Surroundings& surroundings, int v, SolidId solid);

/// From 1 for a sound triangle that faces `direction`, through 0 for a sliver, to -1 for one turned over.
double soundness(const Corners& corners, const Vec3& direction);

/// The direction that a wet triangle should face: into its solid.
Vec3 into_solid(const Surroundings& surroundings, SolidId solid, const Corners& corners);

/// The least soundness of a vertex's triangles if it were at `place`, leaving out those that hold `except`.
double soundness_if_moved(const Editor& editor, const Surroundings& surroundings, int v, const Vec3& place, int except);

/// A vertex with the mean position and motion of two.
Vertex mean_vertex(const Vertex& a, const Vertex& b);

/// An editable vertex after a short move along the surface, with the fields of its new place.
Vertex shifted_vertex(const Editor& editor, int v, const Vec3& shift);

/// The edges from an editable vertex to its editable neighbours, as they are now. `visit` returns true to stop, as it
/// must if it changes the mesh.
template <class Visit>
bool find_edge(const Editor& editor, int v, Visit visit) {
  if (!editor.is_editable(v)) return false;
  for (std::size_t i = 0; i < editor.fan(v).size(); ++i) {
    const int other = editor.triangle(editor.fan(v)[i]).from(v)[1];
    if (editor.is_editable(other) && visit(other)) return true;
  }
  return false;
}

}  // namespace meniscus
