// The remesher's care for the vertices that a contact line is about to run over.

#include <algorithm>

#include "local_shape.hpp"
#include "remesher.hpp"

namespace meniscus {

// Whether a triangle's side from `from` to `to` is a contact edge, with its `tip` too close to that edge or past it.
// A thin film may run beside a crease, so a tip in one is never too close.
bool Remesher::is_in_the_way(const Vec3& tip, const Contact& contact, SolidId solid, int from, int to) const {
  const Corners points = {tip, editor_.position(from), editor_.position(to)};
  const Vec3 area = area_vector(points);
  const double clearance = crowded * target_length(editor_, from, to);
  const bool close = 4.0 * area.squaredNorm() < square(clearance) * (points[2] - points[1]).squaredNorm();
  if ((!close && solid == no_solid) || !editor_.is_editable(from)) return false;
  if (editor_.triangle(editor_.edge(from, to)->right).is_free() == (solid == no_solid)) return false;
  return (close && contact.solids.size() < 2) || area.dot(into_solid(surroundings_, solid, points)) < 0.0;
}

// Such a vertex would only be taken away again.
bool Remesher::is_needless(const Edge& edge, const Vertex& middle, const Contact& contact) const {
  const auto is_near = [&](int end) {
    const double target = 0.5 * (middle.edge_length + editor_.vertex(end).edge_length);
    return (middle.position - editor_.position(end)).norm() < limits_.shortest * target;
  };
  const auto blocks = [&](const Edge& way) {
    const SolidId solid = editor_.triangle(way.left).solid;
    return is_in_the_way(middle.position, contact, solid, way.to, way.left_tip) ||
           is_in_the_way(middle.position, contact, solid, way.left_tip, way.from);
  };
  return is_near(edge.from) || is_near(edge.to) || (!contact.free && (blocks(edge) || blocks(edge.reversed())));
}

// A film that has drained to nothing is dry, so the line comes back to where the film touches.
void Remesher::merge_into_line(const Edge& edge) {
  const Vertex leaving = editor_.vertex(edge.from);
  const Contact line = editor_.contact(edge.to);
  const bool has_drained = editor_.contact(edge.from).is_dry() && line.solids.size() == 1 &&
                           line.solids[0] == leaving.touching &&
                           vertex_normal(editor_, edge.from, no_solid)
                                   .dot(surroundings_.nearest(leaving.touching, leaving.position).normal) > 0.5;
  editor_.collapse(edge);
  if (!has_drained) return;
  Vertex receded = editor_.vertex(edge.to);
  receded.position = leaving.position;
  receded.mean_velocity.setZero();
  surroundings_.place(receded, editor_.contact(edge.to));
  editor_.set_vertex(edge.to, receded);
}

void Remesher::clear_contact_line(int v) {
  if (!editor_.is_editable(v)) return;
  const Contact contact = editor_.contact(v);
  if (contact.on_contact_line()) return;
  const SolidId entered = editor_.vertex(v).touching;
  const std::span<const int> fan = editor_.fan(v);
  const bool in_the_way = std::any_of(fan.begin(), fan.end(), [&](int t) {
    const Index3 corners = editor_.triangle(t).from(v);
    return is_in_the_way(editor_.position(v), contact, editor_.triangle(t).solid, corners[1], corners[2]);
  });
  if (!in_the_way && (!contact.free || entered == no_solid)) return;

  const bool overrun = !contact.free && soundness_if_moved(editor_, surroundings_, v, editor_.position(v), -1) <= 0.0;
  std::optional<Edge> best;
  double best_soundness = -2.0;
  find_edge(editor_, v, [&](int other) {
    const Contact there = editor_.contact(other);
    const Edge edge = *editor_.edge(v, other);
    if (!there.on_contact_line() || !(in_the_way || there.solids.contains(entered))) return false;
    if (!may_collapse(edge) || editor_.third_neighbour(edge)) return false;
    if (!overrun && cuts_a_ridge(edge)) return false;
    // A line may run beside a crease for a long way, and overruns only the vertices at its own end of it.
    if (contact.solids.size() > 1 && length(editor_, v, other) > editor_.vertex(other).edge_length) return false;
    const double result = soundness_if_moved(editor_, surroundings_, v, editor_.position(other), other);
    if (result > best_soundness) {
      best = edge;
      best_soundness = result;
    }
    return false;
  });
  if (best) merge_into_line(*best);
}

}  // namespace meniscus
