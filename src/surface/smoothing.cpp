// The remesher's moves of vertices along the surface.

#include <algorithm>

#include "local_shape.hpp"
#include "remesher.hpp"

namespace meniscus {

ShortList<int, 3> Remesher::seam_neighbours(int v) const {
  ShortList<int, 3> neighbours;
  for (const int t : editor_.fan(v)) {
    const int other = editor_.triangle(t).from(v)[1];
    if (is_seam(editor_, *editor_.edge(v, other)) && !neighbours.full()) neighbours.push_back(other);
  }
  return neighbours;
}

// Along a seam, or at right angles to the volume's gradient, so that the volume stays. Zero if within the limit.
Vec3 Remesher::offset_from_centre(int v, const Contact& contact) const {
  const ShortList<int, 3> along_seam = contact.surfaces() > 1 ? seam_neighbours(v) : ShortList<int, 3>();
  Vec3 sum = Vec3::Zero();
  double squares = 0.0;
  int count = 0;
  for (const int t : editor_.fan(v)) {
    const int other = editor_.triangle(t).from(v)[1];
    if (contact.surfaces() > 1 && !along_seam.contains(other)) continue;
    const Vec3 spoke = editor_.position(other) - editor_.position(v);
    sum += spoke;
    squares += spoke.squaredNorm();
    ++count;
  }
  const double allowed = square(limits_.off_centre) * squares / count;
  Vec3 offset = sum / count;
  if (offset.squaredNorm() <= allowed || (contact.surfaces() > 1 && count != 2)) return Vec3::Zero();
  if (contact.surfaces() > 1) {
    const Vec3 tangent = (editor_.position(along_seam[0]) - editor_.position(along_seam[1])).normalized();
    offset = offset.dot(tangent) * tangent;
  } else {
    offset = tangential(offset, vertex_normal(editor_, v, contact.free ? no_solid : contact.solids[0]));
  }
  return offset.squaredNorm() <= allowed ? Vec3::Zero() : offset;
}

void Remesher::centre(int v) {
  if (!editor_.is_editable(v)) return;
  const Contact contact = editor_.contact(v);
  if (contact.surfaces() > 2) return;
  const Vec3 offset = offset_from_centre(v, contact);
  if (offset.isZero(0.0)) return;
  if (limits_.repairs && !contact.free && is_on_ridge(editor_, surroundings_, v, contact.solids[0])) return;
  // A line's velocity is not that of the triangles beside it, so a vertex on one keeps its own.
  Vertex moved = contact.is_dry() ? shifted_vertex(editor_, v, 0.5 * offset) : editor_.vertex(v);
  moved.position = editor_.position(v) + 0.5 * offset;
  surroundings_.place(moved, contact);
  const double after = soundness_if_moved(editor_, surroundings_, v, moved.position, -1);
  if (after > sound_enough || after > soundness_if_moved(editor_, surroundings_, v, editor_.position(v), -1)) {
    editor_.set_vertex(v, moved);
  }
}

void Remesher::smooth(int v) {
  if (!editor_.is_editable(v)) return;
  const Contact contact = editor_.contact(v);
  const ShortList<int, 3> along_seam = seam_neighbours(v);
  if (contact.solids.size() > 2) return;
  Vec3 centre = Vec3::Zero();
  Vec3 mean_velocity = Vec3::Zero();
  int count = 0;
  for (const int t : editor_.fan(v)) {
    const int other = editor_.triangle(t).from(v)[1];
    if (contact.surfaces() > 1 && !along_seam.contains(other)) continue;
    const Edge edge = *editor_.edge(v, other);
    if (contact.free && !editor_.triangle(edge.left).is_free() && !editor_.triangle(edge.right).is_free()) continue;
    centre += editor_.position(other);
    mean_velocity += editor_.vertex(other).mean_velocity;
    ++count;
  }
  if (count == 0) return;
  Vertex moved = editor_.vertex(v);
  moved.position = 0.5 * (moved.position + centre / count);
  moved.mean_velocity = 0.5 * (moved.mean_velocity + mean_velocity / count);
  surroundings_.place(moved, contact);
  editor_.set_vertex(v, moved);
}

}  // namespace meniscus
