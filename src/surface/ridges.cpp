#include "ridges.hpp"

#include <algorithm>

#include "local_shape.hpp"

namespace meniscus {

bool is_on_ridge(const Editor& editor, const Surroundings& surroundings, int v, SolidId solid) {
  constexpr double sharp = 5.0;  // the edge length over the radius of curvature
  return solid.is_body() &&
         surroundings.nearest(solid, editor.position(v)).curvature.trace() * editor.vertex(v).edge_length > sharp;
}

std::optional<Vec3> ridge_between(const Editor& editor, const Surroundings& surroundings, int a, int b, SolidId solid) {
  if (!solid.is_body()) return std::nullopt;
  return ridge_between(surroundings.nearest(solid, editor.position(a)), surroundings.nearest(solid, editor.position(b)),
                       target_length(editor, a, b));
}

// Each end lies under the other's tangent plane, by more than the solid's curvature there explains.
std::optional<Vec3> ridge_between(const Nearest& one, const Nearest& other, double target) {
  constexpr double deep = 0.08;         // edges
  constexpr double widest_turn = -0.7;  // its cosine; a chord through a thin part has no one ridge
  const double cosine = one.normal.dot(other.normal);
  if (cosine < widest_turn || cosine > 0.8) return std::nullopt;
  const Vec3 chord = other.point - one.point;
  const double first = -chord.dot(one.normal);
  const double second = chord.dot(other.normal);
  const double unexplained = std::min(first - 0.5 * std::abs(chord.dot(one.curvature * chord)),
                                      second - 0.5 * std::abs(chord.dot(other.curvature * chord)));
  if (unexplained < deep * target) return std::nullopt;
  const Vec3 rise = (first - cosine * second) * one.normal + (second - cosine * first) * other.normal;
  return one.point + 0.5 * chord + 0.5 * rise / (1.0 - square(cosine));
}

std::optional<Vec3> middle_before_wall(const Editor& editor, const Surroundings& surroundings, const Edge& edge) {
  const SolidId solid = std::max(editor.triangle(edge.left).solid, editor.triangle(edge.right).solid);
  if (!solid.is_body()) return std::nullopt;
  const Nearest one = surroundings.nearest(solid, editor.position(edge.from));
  const Nearest other = surroundings.nearest(solid, editor.position(edge.to));
  if (one.normal.dot(other.normal) > -0.5) return std::nullopt;
  const bool first_is_astray = vertex_normal(editor, edge.from, solid).dot(one.normal) > 0.0;
  const bool second_is_astray = vertex_normal(editor, edge.to, solid).dot(other.normal) > 0.0;
  if (first_is_astray == second_is_astray) return std::nullopt;
  const Nearest& near = first_is_astray ? other : one;
  return near.point + tangential(0.5 * (one.point + other.point) - near.point, near.normal);
}

void leave_vertex_on_ridge(Editor& editor, const Surroundings& surroundings, int v) {
  if (!editor.is_editable(v)) return;
  const Contact contact = editor.contact(v);
  if (!contact.free || contact.solids.size() != 1 || !contact.solids[0].is_body()) return;
  const SolidId solid = contact.solids[0];
  find_edge(editor, v, [&](int other) {
    const Contact behind = editor.contact(other);
    if (behind.surfaces() != 1 || behind.free) return false;
    const std::optional<Vec3> ridge = ridge_between(editor, surroundings, v, other, solid);
    if (!ridge) return false;
    Vertex middle = mean_vertex(editor.vertex(v), editor.vertex(other));
    middle.position = *ridge;
    surroundings.place(middle, behind);
    // Where the line crosses the ridge, it would soon overrun the vertex.
    const Edge edge = *editor.edge(v, other);
    const auto stays_sound = [&](const Corners& corners) {
      return soundness(corners, into_solid(surroundings, solid, corners)) > 0.3;
    };
    for (const int end : {v, other}) {
      const Vec3& x = editor.position(end);
      const Vec3& from = end == v ? x : middle.position;
      const Vec3& to = end == v ? middle.position : x;
      if (!stays_sound({from, to, editor.position(edge.left_tip)}) ||
          !stays_sound({to, from, editor.position(edge.right_tip)}))
        return false;
    }
    editor.split(edge, middle);
    return true;
  });
}

}  // namespace meniscus
