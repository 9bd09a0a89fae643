// Contact lines that pass from one solid to another.

#include <algorithm>
#include <cmath>

#include "local_shape.hpp"
#include "topology.hpp"

namespace meniscus {
namespace {

constexpr double margin = 0.05;  // radians past the new solid's angle, so that a line at rest stays where it is

bool reaches(const Editor& editor, int v, SolidId solid) {
  return editor.is_editable(v) && (editor.vertex(v).touching == solid || editor.contact(v).solids.contains(solid));
}

/// The neighbours along the line, where the vertex's free triangles begin and end.
ShortList<int, 3> line_neighbours(const Editor& editor, int v) {
  ShortList<int, 3> neighbours;
  for (const int t : editor.fan(v)) {
    const Edge edge = *editor.edge(v, editor.triangle(t).from(v)[1]);
    const bool on_line = editor.triangle(edge.left).is_free() != editor.triangle(edge.right).is_free();
    if (on_line && !neighbours.full()) neighbours.push_back(edge.to);
  }
  return neighbours;
}

// The line moves a little way up the new solid, and leaves its old vertex in the crease.
void advance(Editor& editor, const Surroundings& surroundings, int v, SolidId onto, const Vec3& uphill) {
  constexpr double foothold = 0.03;  // edges
  const ShortList<int, 3> neighbours = line_neighbours(editor, v);
  const auto has_arrived = [&](int other) { return reaches(editor, other, onto); };
  if (neighbours.size() != 2 || !std::ranges::all_of(neighbours, has_arrived)) return;
  Vertex moved = editor.vertex(v);
  moved.position += foothold * moved.edge_length * uphill;
  Contact contact;
  contact.add(no_solid);
  contact.add(onto);
  surroundings.place(moved, contact);
  editor.extrude(v, moved, onto);
}

/// Whether a triangle of one solid has been squeezed flat into its crease with another.
bool is_squeezed(const Editor& editor, int t, SolidId from, SolidId onto) {
  const Triangle& triangle = editor.triangle(t);
  if (triangle.solid != from ||
      !std::ranges::all_of(triangle.corners, [&](int v) { return reaches(editor, v, onto); })) {
    return false;
  }
  return area_vector(editor.mesh().positions(triangle)).norm() <
         squeezed_area * square(editor.vertex(triangle.corners[0]).edge_length);
}

/// How many of a triangle's sides border on a surface.
int sides_on(const Editor& editor, int t, SolidId solid) {
  int count = 0;
  const Index3& v = editor.triangle(t).corners;
  for (int i = 0; i < 3; ++i) {
    count += editor.triangle(editor.edge(v[i], v[(i + 1) % 3])->right).solid == solid ? 1 : 0;
  }
  return count;
}

// Squeezed triangles lie on the new solid as much as on the old, so the line recedes by relabelling them. One that
// only folds the crease back on itself goes whatever the angle.
void recede(Editor& editor, int v, SolidId from, SolidId onto, bool lets_go) {
  const auto goes = [&](int t) {
    if (!is_squeezed(editor, t, from, onto)) return false;
    return sides_on(editor, t, no_solid) > 0 ? lets_go : sides_on(editor, t, onto) == 2;
  };
  if (std::ranges::none_of(editor.fan(v), goes)) return;
  for (std::vector<int> open = {v}; !open.empty();) {
    const int corner = open.back();
    open.pop_back();
    for (const int t : editor.fan(corner)) {
      if (!(lets_go ? is_squeezed(editor, t, from, onto) : goes(t))) continue;
      editor.set_solid(t, onto);
      open.insert(open.end(), editor.triangle(t).corners.begin(), editor.triangle(t).corners.end());
    }
  }
}

}  // namespace

void cross_crease(Editor& editor, const Surroundings& surroundings, int v) {
  if (!editor.is_editable(v)) return;
  const Contact contact = editor.contact(v);
  Contact reached = contact;
  reached.add(editor.vertex(v).touching);
  if (!contact.on_contact_line() || reached.solids.size() < 2) return;
  const Vec3 free_normal = vertex_normal(editor, v, no_solid);
  for (const SolidId onto : reached.solids) {
    const Vec3 new_normal = surroundings.nearest(onto, editor.position(v)).normal;
    const double apparent = std::acos(std::clamp(free_normal.dot(new_normal), -1.0, 1.0));
    const ContactAngles angles = surroundings.contact_angles(onto);
    for (const SolidId from : contact.solids) {
      const Vec3 old_normal = surroundings.nearest(from, editor.position(v)).normal;
      if (std::abs(old_normal.dot(new_normal)) > 0.9) continue;  // the same solid, or a slit
      const bool arrives = across_seam(editor, surroundings, v, from).dot(new_normal) < 0.0;
      recede(editor, v, from, onto, !arrives && apparent < angles.receding - margin);
      if (arrives && editor.contact(v).solids.size() == 1 && editor.contact(v).solids[0] == from &&
          apparent > angles.advancing + margin) {
        return advance(editor, surroundings, v, onto, tangential(old_normal, new_normal).normalized());
      }
    }
  }
}

}  // namespace meniscus
