#include "remesher.hpp"

#include <algorithm>
#include <cmath>

#include "local_shape.hpp"
#include "ridges.hpp"

namespace meniscus {
namespace {

constexpr double gentle_fold = 0.88;  // the cosine of the sharpest fold that a flip may make

bool share_a_solid(const Contact& a, const Contact& b) {
  return std::any_of(a.solids.begin(), a.solids.end(), [&](SolidId solid) { return b.solids.contains(solid); });
}

}  // namespace

// An angle is the argument of a complex number, and the sum of two is that of their product.
bool has_wide_angles(const std::array<Vec3, 2>& ends, const Vec3& tip, const Vec3& other_tip,
                     const RemeshLimits& limits) {
  const auto cosine = [&](const Vec3& at) { return (ends[0] - at).dot(ends[1] - at); };
  const auto sine = [&](const Vec3& at) { return (ends[0] - at).cross(ends[1] - at).norm(); };
  const double first = cosine(tip);
  const double second = cosine(other_tip);
  if (first >= 0.0 && second >= 0.0) return false;
  const double first_sine = sine(tip);
  const double second_sine = sine(other_tip);
  const double imaginary = first_sine * second + first * second_sine;
  const double real = first * second - first_sine * second_sine;
  if (imaginary >= 0.0) return imaginary == 0.0 && real > 0.0;
  return std::atan2(-imaginary, -real) > limits.angle_excess;
}

// The middle of the cubic that leaves each end at right angles to a normal: x + ((d . n_b) n_b - (d . n_a) n_a) / 8.
Vec3 Remesher::curved_middle(const Edge& edge) const {
  const Vec3 along = editor_.position(edge.to) - editor_.position(edge.from);
  const Vec3 middle = editor_.position(edge.from) + 0.5 * along;
  const SolidId solid = std::max(editor_.triangle(edge.left).solid, editor_.triangle(edge.right).solid);
  if (!editor_.triangle(edge.left).is_free() && !editor_.triangle(edge.right).is_free()) return middle;
  const auto bulge = [&](int v) -> Vec3 {
    if (editor_.contact(v).solids.size() > 1 && solid != no_solid) return Vec3::Zero();  // the line has a corner here
    const Vec3 normal =
        solid == no_solid ? vertex_normal(editor_, v, no_solid) : across_seam(editor_, surroundings_, v, solid);
    return along.dot(normal) * normal;
  };
  return middle + (bulge(edge.to) - bulge(edge.from)) / 8.0;
}

void Remesher::split_long_edges(int v) {
  find_edge(editor_, v, [&](int other) {
    if (length(editor_, v, other) <= limits_.longest * target_length(editor_, v, other)) return false;
    const Edge edge = *editor_.edge(v, other);
    Contact contact;
    contact.add(editor_.triangle(edge.left).solid);
    contact.add(editor_.triangle(edge.right).solid);
    Vertex middle = mean_vertex(editor_.vertex(v), editor_.vertex(other));
    middle.position = middle_before_wall(editor_, surroundings_, edge).value_or(curved_middle(edge));
    surroundings_.place(middle, contact);
    // Across a crease or a thin part of a solid the middle may land beside one end, and splitting would never stop.
    const auto reach = [&](int end) { return (middle.position - editor_.position(end)).norm(); };
    if (std::max(reach(v), reach(other)) > 0.9 * length(editor_, v, other)) return false;
    const bool is_overlong = length(editor_, v, other) > 1.5 * limits_.longest * target_length(editor_, v, other);
    if (limits_.repairs && !is_overlong && is_needless(edge, middle, contact)) return false;
    editor_.split(edge, middle);
    return true;
  });
}

// The vertex that stays must lie on every surface that the other does, and a seam must keep its course.
bool Remesher::may_collapse(const Edge& edge) const {
  const Contact leaving = editor_.contact(edge.from);
  const bool tetrahedron = editor_.fan(edge.from).size() + editor_.fan(edge.to).size() <= 6;
  return !tetrahedron && editor_.contact(edge.to).includes(leaving) &&
         (leaving.surfaces() == 1 || is_seam(editor_, edge));
}

bool Remesher::cuts_a_ridge(const Edge& edge) const {
  const Contact leaving = editor_.contact(edge.from);
  if (leaving.free || leaving.surfaces() != 1) return false;
  return is_on_ridge(editor_, surroundings_, edge.from, leaving.solids[0]) &&
         !is_on_ridge(editor_, surroundings_, edge.to, leaving.solids[0]);
}

bool Remesher::stretches_an_edge(const Edge& edge) const {
  return std::any_of(editor_.fan(edge.from).begin(), editor_.fan(edge.from).end(), [&](int t) {
    const int other = editor_.triangle(t).from(edge.from)[1];
    return length(editor_, edge.to, other) > limits_.longest * target_length(editor_, edge.to, other);
  });
}

// Three edges that close a loop around no triangle either hold a lone vertex, or are a neck.
bool Remesher::open_loop(const Edge& edge, int third) {
  for (const int tip : {edge.left_tip, edge.right_tip}) {
    if (!editor_.is_editable(tip) || editor_.fan(tip).size() != 3) continue;
    for (const int end : {edge.from, edge.to, third}) {
      const std::optional<Edge> spoke = editor_.edge(tip, end);
      if (!spoke || !editor_.is_editable(end) || !may_collapse(*spoke)) continue;
      editor_.collapse(*spoke);
      return true;
    }
  }
  if (!limits_.repairs || !editor_.is_editable(third)) return false;
  Contact touched;
  for (const int v : {edge.from, edge.to, third}) {
    for (const int t : editor_.fan(v)) touched.add(editor_.triangle(t).solid);
  }
  // Where two solids meet, most such loops go round their corner. Only a thread that has drained to nothing is cut.
  const Index3 loop = {edge.from, edge.to, third};
  const double section = area_vector(editor_.mesh().positions(loop)).norm();
  const bool drained = section < square(0.1 * editor_.vertex(edge.from).edge_length) &&
                       editor_.triangle(edge.left).is_free() && editor_.triangle(edge.right).is_free();
  if (!touched.free || touched.solids.size() > (drained ? 2 : 1)) return false;
  editor_.cut(loop);
  return true;
}

bool Remesher::shorten(const Edge& edge, bool forced) {
  if (const std::optional<int> third = editor_.third_neighbour(edge)) return open_loop(edge, *third);
  std::optional<Edge> best;
  double best_soundness = -2.0;
  for (const Edge& way : {edge, edge.reversed()}) {
    if (!may_collapse(way) || (!limits_.repairs && stretches_an_edge(way)) ||
        (limits_.repairs && !forced && cuts_a_ridge(way)))
      continue;
    const double result = soundness_if_moved(editor_, surroundings_, way.from, editor_.position(way.to), way.to);
    if (result > best_soundness) {
      best = way;
      best_soundness = result;
    }
  }
  if (!best) return false;
  const bool dry = editor_.contact(best->to).is_dry();
  if (best_soundness < sound_enough) {
    const bool too_short = length(editor_, edge.from, edge.to) < crowded * target_length(editor_, edge.from, edge.to);
    if (!forced && !too_short && !(limits_.repairs && dry)) return false;
    if (dry) editor_.set_vertex(best->to, mean_vertex(editor_.vertex(best->to), editor_.vertex(best->from)));
  }
  editor_.collapse(*best);
  return true;
}

void Remesher::collapse_short_edges(int v) {
  find_edge(editor_, v, [&](int other) {
    return length(editor_, v, other) < limits_.shortest * target_length(editor_, v, other) &&
           shorten(*editor_.edge(v, other), false);
  });
}

bool Remesher::should_flip(const Edge& edge) const {
  if (is_seam(editor_, edge)) return false;
  const SolidId solid = editor_.triangle(edge.left).solid;
  const Vec3& a = editor_.position(edge.from);
  const Vec3& b = editor_.position(edge.to);
  const Vec3& c = editor_.position(edge.left_tip);
  const Vec3& d = editor_.position(edge.right_tip);
  const Vec3 left = area_vector({a, b, c});
  const Vec3 right = area_vector({b, a, d});
  // A free edge between two vertices on one solid lies flat on that solid, and cannot take the contact angle.
  const auto spans_solid = [&](int one, int other) {
    if (solid != no_solid || !editor_.is_editable(one) || !editor_.is_editable(other)) return false;
    const Contact contact = editor_.contact(one);
    return !contact.is_dry() && share_a_solid(contact, editor_.contact(other));
  };
  const bool must = spans_solid(edge.from, edge.to) || (solid != no_solid && left.dot(right) < 0.0);
  if (!must && !has_wide_angles({a, b}, c, d, limits_)) return false;
  const bool left_is_known = editor_.is_editable(edge.left_tip);
  if (!left_is_known && !editor_.is_editable(edge.right_tip)) return false;
  if (left_is_known ? editor_.are_neighbours(edge.left_tip, edge.right_tip)
                    : editor_.are_neighbours(edge.right_tip, edge.left_tip)) {
    return false;
  }
  if (edge.left_tip == edge.right_tip || spans_solid(edge.left_tip, edge.right_tip)) return false;

  if (ridge_between(editor_, surroundings_, edge.left_tip, edge.right_tip, solid) &&
      !ridge_between(editor_, surroundings_, edge.from, edge.to, solid)) {
    return false;
  }

  const Corners new_left = {a, d, c};
  const Corners new_right = {b, c, d};
  const Vec3 direction = solid == no_solid ? (left + right).normalized() : into_solid(surroundings_, solid, {a, b, c});
  const double before = std::min(soundness({a, b, c}, direction), soundness({b, a, d}, direction));
  const double after = std::min(soundness(new_left, direction), soundness(new_right, direction));
  if (must) return after > std::min(before, solid == no_solid ? 0.0 : 1.0);
  const double old_fold = left.normalized().dot(right.normalized());
  const double new_fold = area_vector(new_left).normalized().dot(area_vector(new_right).normalized());
  return after > std::min(before, sound_enough) &&
         (before < sound_enough || new_fold >= std::min(old_fold, gentle_fold));
}

void Remesher::flip_edges(int v) {
  find_edge(editor_, v, [&](int other) {
    if (other < v) return false;
    const Edge edge = *editor_.edge(v, other);
    if (!should_flip(edge)) return false;
    editor_.flip(edge);
    return true;
  });
}

bool Remesher::coarsen(int t) {
  const Index3 v = editor_.triangle(t).corners;
  std::array<std::pair<double, int>, 3> sides;
  for (int i = 0; i < 3; ++i) sides[i] = {length(editor_, v[i], v[(i + 1) % 3]), i};
  std::sort(sides.begin(), sides.end());
  return std::ranges::any_of(sides, [&](const auto& side) {
    const int from = v[side.second];
    const int to = v[(side.second + 1) % 3];
    return side.first < limits_.longest * target_length(editor_, from, to) && editor_.is_editable(from) &&
           editor_.is_editable(to) && shorten(*editor_.edge(from, to), true);
  });
}

}  // namespace meniscus
