#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "fronts.hpp"
#include "local_shape.hpp"
#include "topology.hpp"

namespace meniscus {
namespace {

std::optional<Front> front_at(const Editor& editor, const Surroundings& surroundings, int v) {
  const Contact contact = editor.contact(v);
  if (!contact.free || contact.solids.size() > 1) return std::nullopt;
  if (contact.is_dry()) return Front{v, no_solid, vertex_normal(editor, v, no_solid)};
  return Front{v, contact.solids[0], across_seam(editor, surroundings, v, contact.solids[0])};
}

/// The tips that a cut leaves are face to face too, but sharp.
bool is_flat(const Editor& editor, const Front& front) {
  const double flat = std::cos(0.6);
  return std::all_of(editor.fan(front.vertex).begin(), editor.fan(front.vertex).end(), [&](int t) {
    const Triangle& triangle = editor.triangle(t);
    if (front.solid == no_solid) return soundness(editor.mesh().positions(triangle), front.direction) > flat;
    const Edge edge = *editor.edge(front.vertex, triangle.from(front.vertex)[1]);
    const Vec3 along = (editor.position(edge.to) - editor.position(edge.from)).normalized();
    return !is_seam(editor, edge) || tangential(along, front.direction).norm() > flat;
  });
}

/// Fronts within a few edges of each other belong to one crease, which closes by collapses.
bool are_far_apart_on_mesh(const Editor& editor, int a, int b) {
  constexpr int rings = 4;
  std::set<int> reached = {a};
  for (int ring = 0; ring < rings; ++ring) {
    for (const int v : std::set(reached)) {
      if (!editor.is_editable(v)) continue;
      for (const int t : editor.fan(v)) reached.insert(editor.triangle(t).from(v)[1]);
    }
  }
  return !reached.contains(b);
}

/// The edges from a vertex that can be one end of a bridge: its contact edges, or else any within its own surface.
std::vector<Edge> abutments(const Editor& editor, int v) {
  const bool on_line = editor.contact(v).on_contact_line();
  std::vector<Edge> edges;
  find_edge(editor, v, [&](int other) {
    const Edge edge = *editor.edge(v, other);
    const bool fits = on_line ? is_seam(editor, edge) : editor.contact(other).surfaces() == 1;
    if (fits && editor.is_editable(edge.left_tip) && editor.is_editable(edge.right_tip)) edges.push_back(edge);
    return false;
  });
  return edges;
}

/// The edges between which to bridge from a vertex to another, unless they are near each other on the mesh.
std::optional<std::array<Edge, 2>> plan_bridge(const Editor& editor, int v, int partner) {
  if (!are_far_apart_on_mesh(editor, v, partner)) return std::nullopt;
  std::optional<std::array<Edge, 2>> best;
  double least = HUGE_VAL;
  for (const Edge& one : abutments(editor, v)) {
    for (const Edge& outward : abutments(editor, partner)) {
      const Edge other = outward.reversed();
      if (is_seam(editor, one) && editor.triangle(one.left).solid != editor.triangle(other.left).solid) continue;
      const double span = length(editor, one.to, other.from) + length(editor, one.left_tip, other.left_tip) +
                          length(editor, one.right_tip, other.right_tip);
      if (span >= least) continue;
      least = span;
      best = {one, other};
    }
  }
  return best;
}

bool join(Editor& editor, int v, int partner) {
  const std::optional<std::array<Edge, 2>> plan = plan_bridge(editor, v, partner);
  if (plan) editor.bridge((*plan)[0], (*plan)[1]);
  return plan.has_value();
}

/// Where the film on a solid has drained to nothing, opens a dry patch, if its rim would recede. Two free triangles
/// go, their corners come down on the solid, and wet triangles join them to the nearest wet edge.
void open_dry_patch(Editor& editor, const Surroundings& surroundings, const Front& front) {
  const Vertex vertex = editor.vertex(front.vertex);
  if (vertex.touching == no_solid || !editor.contact(front.vertex).is_dry()) return;
  const Vec3 normal = surroundings.nearest(vertex.touching, vertex.position).normal;
  if (normal.dot(front.direction) < -opposed) return;
  double mean_cosine = 0.0;
  for (const int t : editor.fan(front.vertex)) {
    mean_cosine += area_vector(editor.mesh().positions(editor.triangle(t))).normalized().dot(normal);
  }
  mean_cosine /= static_cast<double>(editor.fan(front.vertex).size());
  if (mean_cosine < std::cos(surroundings.contact_angles(vertex.touching).receding)) return;
  std::optional<int> beneath;
  double nearest = square(2.0 * vertex.edge_length);
  for (int v = 0; v < static_cast<int>(editor.mesh().vertices.size()); ++v) {
    const double distance = (editor.position(v) - vertex.position).squaredNorm();
    if (distance >= nearest || !editor.is_editable(v) || editor.tile(v) != editor.tile(front.vertex)) continue;
    const Contact contact = editor.contact(v);
    if (contact.surfaces() != 1 || !contact.solids.contains(vertex.touching)) continue;
    nearest = distance;
    beneath = v;
  }
  const std::optional<std::array<Edge, 2>> plan = beneath ? plan_bridge(editor, front.vertex, *beneath) : std::nullopt;
  if (!plan) return;
  const auto& [film, wet] = *plan;
  const std::array rim = {film.from, film.to, film.left_tip, film.right_tip};
  if (!std::ranges::all_of(rim, [&](int v) { return editor.contact(v).is_dry(); })) return;
  editor.bridge(wet, film);
  for (const int v : rim) {
    Vertex landed = editor.vertex(v);
    surroundings.place(landed, editor.contact(v));
    editor.set_vertex(v, landed);
  }
}

}  // namespace

bool join_if_facing(Editor& editor, const Surroundings& surroundings, int v, int other) {
  if (!editor.is_editable(v) || !editor.is_editable(other)) return false;
  const std::optional<Front> one = front_at(editor, surroundings, v);
  const std::optional<Front> two = front_at(editor, surroundings, other);
  return one && two && one->solid == two->solid && one->direction.dot(two->direction) < 0.0 && join(editor, v, other);
}

void join_facing_surfaces(Editor& editor, const Surroundings& surroundings, double longest_target) {
  std::vector<Front> fronts;
  for (int v = 0; v < static_cast<int>(editor.mesh().vertices.size()); ++v) {
    if (!editor.is_editable(v)) continue;
    if (const std::optional<Front> front = front_at(editor, surroundings, v)) fronts.push_back(*front);
  }
  const FrontBins bins(editor.mesh(), std::move(fronts), longest_target);
  for (const Front& front : bins.fronts()) {
    if (editor.vertex(front.vertex).inspected) continue;
    open_dry_patch(editor, surroundings, front);
    const std::optional<Front> partner =
        bins.partner(front, [&](int other) { return editor.tile(other) == editor.tile(front.vertex); });
    if (!partner || !is_flat(editor, front) || !is_flat(editor, *partner)) continue;
    const Vec3 approach = editor.vertex(front.vertex).mean_velocity - editor.vertex(partner->vertex).mean_velocity;
    const double gap =
        (editor.position(partner->vertex) - editor.position(front.vertex)).dot(front.direction - partner->direction);
    const bool parting = gap > 0.0 && approach.dot(front.direction) < 0.0;
    if (!parting) join(editor, front.vertex, partner->vertex);
  }
}

}  // namespace meniscus
