#include "editor.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

#include "districts.hpp"

namespace meniscus {
namespace {

std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

}  // namespace

Editor::Editor(Mesh mesh, const std::vector<Id>& tiles)
    : mesh_(std::move(mesh)),
      room_(100 * mesh_.vertices.size() + 1),
      fans_(mesh_.vertices.size(), &room_),
      contacts_(mesh_.vertices.size()),
      tiles_(mesh_.vertices.size()),
      editable_(mesh_.vertices.size(), 1),
      changed_(mesh_.vertices.size()) {
  for (std::pmr::vector<int>& fan : fans_) fan.reserve(8);
  // Around a closed fan each neighbour comes once after the vertex and once before it, so the hashes cancel.
  std::vector<std::uint64_t> openings(mesh_.vertices.size(), 0);
  for (int t = 0; t < static_cast<int>(mesh_.triangles.size()); ++t) {
    const Index3& corners = triangle(t).corners;
    const std::array hashes = {hashed_id(corners[0]), hashed_id(corners[1]), hashed_id(corners[2])};
    for (int i = 0; i < 3; ++i) {
      const int v = corners[i];
      openings[v] += static_cast<std::uint64_t>(hashes[(i + 1) % 3] - hashes[(i + 2) % 3]);
      if (!fans_[v].empty() && tiles_[v] != tiles[t]) editable_[v] = 0;
      tiles_[v] = tiles[t];
      fans_[v].push_back(t);
    }
  }
  for (std::size_t v = 0; v < openings.size(); ++v) {
    if (openings[v] != 0) editable_[v] = 0;
    changed_[v] = mesh_.vertices[v].inspected ? 0 : 1;
    if (editable_[v] == 0) continue;
    births_[tiles_[v]] += static_cast<std::uint64_t>(mesh_.vertices[v].id) + bits_of(mesh_.vertices[v].position.sum());
  }
}

Mesh Editor::finish() && {
  std::vector<int> kept;
  std::vector<char> sheltered = editable_;
  for (int t = 0; t < static_cast<int>(mesh_.triangles.size()); ++t) {
    const Index3& v = triangle(t).corners;
    if (v[0] == removed) continue;
    kept.push_back(t);
    if (!is_editable(v[0]) || !is_editable(v[1]) || !is_editable(v[2])) {
      sheltered[v[0]] = sheltered[v[1]] = sheltered[v[2]] = 0;
    }
  }
  for (std::size_t v = 0; v < sheltered.size(); ++v) {
    bool& inspected = mesh_.vertices[v].inspected;
    // The work there is not finished. On a wet solid with fine features it might never be, and need not.
    if (editable_[v] != 0 && changed_[v] != 0 && contact(static_cast<int>(v)).free) mesh_.vertices[v].travel = 1.0F;
    inspected = changed_[v] == 0 && (inspected || sheltered[v] != 0);
  }
  return mesh_.part(kept);
}

std::vector<int> Editor::take_changed() {
  std::vector<int> changed;
  for (int v = 0; v < static_cast<int>(changed_.size()); ++v) {
    if (is_editable(v) && std::exchange(changed_[v], 0) != 0) changed.push_back(v);
  }
  return changed;
}

Contact Editor::find_contact(int v) const {
  Contact& contact = contacts_[v].emplace();
  for (const int t : fan(v)) contact.add(triangle(t).solid);
  return contact;
}

int Editor::triangle_along(int v, int to) const {
  for (const int t : fan(v)) {
    if (triangle(t).from(v)[1] == to) return t;
  }
  return -1;
}

std::optional<Edge> Editor::edge(int from, int to) const {
  Edge edge{from, to, -1, -1, -1, -1};
  for (const int t : fan(from)) {
    const Index3 corners = triangle(t).from(from);
    if (corners[1] == to) {
      edge.left = t;
      edge.left_tip = corners[2];
    } else if (corners[2] == to) {
      edge.right = t;
      edge.right_tip = corners[1];
    }
  }
  if (edge.left < 0 || edge.right < 0) return std::nullopt;
  return edge;
}

bool Editor::are_neighbours(int v, int other) const { return triangle_along(v, other) >= 0; }

std::optional<int> Editor::third_neighbour(const Edge& edge) const {
  for (const int t : fan(edge.from)) {
    const int other = triangle(t).from(edge.from)[1];
    if (other != edge.left_tip && other != edge.right_tip && are_neighbours(edge.to, other)) return other;
  }
  return std::nullopt;
}

int Editor::add_vertex(const Vertex& vertex, Id tile) {
  mesh_.vertices.push_back(vertex);
  fans_.emplace_back().reserve(8);
  contacts_.emplace_back();
  tiles_.push_back(tile);
  // The id that it comes with is a parent's. That parent may have many children, even at one place, but not in a tile
  // that is as it was.
  Vertex& added = mesh_.vertices.back();
  const auto bits = [&](int axis) { return bits_of(added.position[axis]); };
  added.id = in_district_of(added.id, hashed_id(added.id, bits(0), bits(1), bits(2), tile, ++births_[tile]));
  added.inspected = false;
  editable_.push_back(1);
  changed_.push_back(1);
  return static_cast<int>(fans_.size()) - 1;
}

void Editor::mark_changed(int t) {
  for (const int v : triangle(t).corners) {
    changed_[v] = 1;
    contacts_[v].reset();
  }
}

void Editor::add_triangle(const Index3& corners, SolidId solid) {
  const int t = static_cast<int>(mesh_.triangles.size());
  mesh_.triangles.push_back({corners, solid});
  for (const int v : corners) fans_[v].push_back(t);
  mark_changed(t);
}

void Editor::remove_triangle(int t) {
  mark_changed(t);
  for (const int v : triangle(t).corners) std::erase(fans_[v], t);
  mesh_.triangles[t].corners[0] = removed;
}

void Editor::replace_corner(int t, int old_vertex, int new_vertex) {
  mark_changed(t);
  std::replace(mesh_.triangles[t].corners.begin(), mesh_.triangles[t].corners.end(), old_vertex, new_vertex);
  std::erase(fans_[old_vertex], t);
  fans_[new_vertex].push_back(t);
  mark_changed(t);
}

void Editor::set_vertex(int v, const Vertex& vertex) {
  if (fan(v).empty()) {
    mesh_.vertices[v] = vertex;
    return;
  }
  const Amounts amounts = take_amounts(fan(v));
  mesh_.vertices[v] = vertex;
  share_amounts(amounts, fan(v));
  for (const int t : fan(v)) mark_changed(t);
}

void Editor::set_solid(int t, SolidId solid) {
  const Triangle before = std::exchange(mesh_.triangles[t], {triangle(t).corners, solid});
  std::vector<int> around;
  for (const int v : before.corners) around.insert(around.end(), fan(v).begin(), fan(v).end());
  add_amounts(before, around);
  changed_topology_ = true;
  mark_changed(t);
}

Editor::Amounts Editor::take_amounts(std::span<const int> triangles) {
  Amounts amounts{.apex = position(triangle(triangles.front()).corners[0])};
  for (const int t : triangles) {
    for (const Conserved& field : conserved_fields) {
      amounts.sums.*field.amount += std::exchange(mesh_.triangles[t].*field.amount, 0.0);
    }
    amounts.sums.swept -= cone_volume(mesh_.positions(triangle(t)), amounts.apex);
  }
  return amounts;
}

void Editor::share_amounts(Amounts amounts, std::span<const int> triangles) {
  for (const int t : triangles) amounts.sums.swept += cone_volume(mesh_.positions(triangle(t)), amounts.apex);
  add_amounts(amounts.sums, triangles);
}

void Editor::add_amounts(const Triangle& sums, std::span<const int> triangles) {
  constexpr double nearly_nothing = 1e-100;
  const bool any_free = std::ranges::any_of(triangles, [&](int t) { return triangle(t).is_free(); });
  for (const Conserved& field : conserved_fields) {
    if (sums.*field.amount == 0.0) continue;
    const auto weight = [&](int t) {
      if (any_free && !triangle(t).is_free()) return 0.0;
      double density = nearly_nothing;
      for (const int v : triangle(t).corners) density += field.density ? std::max(vertex(v).*field.density, 0.0) : 1.0;
      return density * (area_vector(mesh_.positions(triangle(t))).norm() + nearly_nothing);
    };
    double whole = 0.0;
    for (const int t : triangles) whole += weight(t);
    for (const int t : triangles) mesh_.triangles[t].*field.amount += weight(t) / whole * sums.*field.amount;
  }
}

std::vector<int> Editor::newest(int count) const {
  std::vector<int> triangles(count);
  std::iota(triangles.begin(), triangles.end(), static_cast<int>(mesh_.triangles.size()) - count);
  return triangles;
}

void Editor::split(const Edge& edge, const Vertex& middle) {
  const Amounts amounts = take_amounts(std::array{edge.left, edge.right});
  const int m = add_vertex(middle, tile(edge.from));
  replace_corner(edge.left, edge.to, m);
  replace_corner(edge.right, edge.to, m);
  add_triangle({m, edge.to, edge.left_tip}, triangle(edge.left).solid);
  add_triangle({edge.to, m, edge.right_tip}, triangle(edge.right).solid);
  share_amounts(amounts, fan(m));
}

void Editor::collapse(const Edge& edge) {
  // All of those at `to`, since the free triangles of `from` may be the two that go.
  std::vector<int> around(fan(edge.to).begin(), fan(edge.to).end());
  for (const int t : fan(edge.from)) {
    if (t != edge.left && t != edge.right) around.push_back(t);
  }
  const Amounts amounts = take_amounts(around);
  remove_triangle(edge.left);
  remove_triangle(edge.right);
  while (!fan(edge.from).empty()) replace_corner(fan(edge.from).back(), edge.from, edge.to);
  share_amounts(amounts, fan(edge.to));
  editable_[edge.from] = 0;
}

void Editor::flip(const Edge& edge) {
  const std::array both = {edge.left, edge.right};
  const Amounts amounts = take_amounts(both);
  replace_corner(edge.left, edge.to, edge.right_tip);
  replace_corner(edge.right, edge.from, edge.left_tip);
  share_amounts(amounts, both);
}

void Editor::extrude(int v, const Vertex& moved, SolidId solid) {
  const int twin = add_vertex(moved, tile(v));
  std::vector<int> free(fan(v).begin(), fan(v).end());
  std::erase_if(free, [&](int t) { return !triangle(t).is_free(); });
  std::vector<Index3> patches;
  for (const int t : free) {
    const Index3 corners = triangle(t).from(v);
    if (!triangle(edge(v, corners[1])->right).is_free()) patches.push_back({v, corners[1], twin});
    if (!triangle(edge(v, corners[2])->left).is_free()) patches.push_back({v, twin, corners[2]});
  }
  const Amounts amounts = take_amounts(free);
  for (const int t : free) replace_corner(t, v, twin);
  for (const Index3& corners : patches) add_triangle(corners, solid);
  share_amounts(amounts, fan(twin));
  changed_topology_ = true;
}

SolidId Editor::common_solid(const Index3& triangles) const {
  const SolidId solid = triangle(triangles[0]).solid;
  return triangle(triangles[1]).solid == solid && triangle(triangles[2]).solid == solid ? solid : no_solid;
}

void Editor::cut(const Index3& loop) {
  Index3 left_neighbours;
  Index3 right_neighbours;
  std::array<std::vector<int>, 3> left_side;
  for (int i = 0; i < 3; ++i) {
    const int v = loop[i];
    const int next = loop[(i + 1) % 3];
    left_neighbours[i] = triangle_along(v, next);
    right_neighbours[i] = triangle_along(next, v);
    for (int spoke = next; spoke != loop[(i + 2) % 3]; spoke = triangle(left_side[i].back()).from(v)[2]) {
      if (left_side[i].size() == fan(v).size()) return;  // two sheets touch at v, and the loop has no sides
      left_side[i].push_back(triangle_along(v, spoke));
    }
  }
  changed_topology_ = true;
  Index3 twins;
  for (int i = 0; i < 3; ++i) {
    twins[i] = add_vertex(vertex(loop[i]), tile(loop[i]));
    for (const int t : left_side[i]) replace_corner(t, loop[i], twins[i]);
  }
  add_triangle({twins[0], twins[2], twins[1]}, common_solid(left_neighbours));
  add_triangle(loop, common_solid(right_neighbours));
}

void Editor::bridge(const Edge& one, const Edge& other) {
  changed_topology_ = true;
  const SolidId left_solid = triangle(one.left).solid;
  const SolidId right_solid = triangle(one.right).solid;
  const std::array ends = {one.left, one.right, other.left, other.right};
  const Amounts amounts = take_amounts(ends);
  for (const int t : ends) remove_triangle(t);
  const auto add_wall = [&](int a, int b, int facing_b, int facing_a, SolidId solid) {
    add_triangle({a, b, facing_b}, solid);
    add_triangle({a, facing_b, facing_a}, solid);
  };
  add_wall(one.to, one.left_tip, other.left_tip, other.from, left_solid);
  add_wall(one.left_tip, one.from, other.to, other.left_tip, left_solid);
  add_wall(one.from, one.right_tip, other.right_tip, other.to, right_solid);
  add_wall(one.right_tip, one.to, other.from, other.right_tip, right_solid);
  share_amounts(amounts, newest(8));
}

}  // namespace meniscus
