#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "meniscus/core/disjoint_sets.hpp"
#include "meniscus/geometry/box_tree.hpp"
#include "mesh_repair.hpp"

namespace meniscus {
namespace {

/// Single precision, or seven printed digits, can put points that should coincide this far apart for their size.
constexpr double weld_tolerance = 1e-6;

std::vector<int> first_indices(std::size_t count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Replaces each point by its stand-in, and keeps only the points in use, in the order of their first use.
void replace_points(TriangleMesh& mesh, const std::vector<int>& stand_in) {
  constexpr int unused = -1;
  std::vector<int> new_index(mesh.points.size(), unused);
  std::vector<Vec3> kept;
  for (Index3& triangle : mesh.triangles) {
    for (int& corner : triangle) {
      const int old = stand_in[corner];
      if (new_index[old] == unused) {
        new_index[old] = static_cast<int>(kept.size());
        kept.push_back(mesh.points[old]);
      }
      corner = new_index[old];
    }
  }
  mesh.points = std::move(kept);
}

/// For each item, the index of the first one with the same key.
template <class Item, class KeyOf>
std::vector<int> first_of_equals(const std::vector<Item>& items, const KeyOf& key_of) {
  using Entry = std::pair<decltype(key_of(items[0])), int>;
  std::vector<Entry> entries;
  entries.reserve(items.size());
  for (const Item& item : items) entries.emplace_back(key_of(item), static_cast<int>(entries.size()));
  std::ranges::stable_sort(entries, {}, &Entry::first);
  std::vector<int> first = first_indices(items.size());
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (entries[i].first == entries[i - 1].first) first[entries[i].second] = first[entries[i - 1].second];
  }
  return first;
}

void join_equal_points(TriangleMesh& mesh) {
  replace_points(mesh, first_of_equals(mesh.points, [](const Vec3& p) { return std::array{p.x(), p.y(), p.z()}; }));
}

/// The ends of a mesh's open edges.
struct LoosePoints {
  std::vector<int> vertices;
  std::vector<Bounds> boxes;
  double tolerance;

  LoosePoints(const TriangleMesh& mesh, const std::vector<int>& twins)
      : tolerance(weld_tolerance * bounds_of(mesh.points).diagonal().norm()) {
    for (int h = 0; h < std::ssize(twins); ++h) {
      if (twins[h] != open_edge) continue;
      for (const int vertex : {start_vertex(mesh, h), end_vertex(mesh, h)}) {
        vertices.push_back(vertex);
        boxes.emplace_back(mesh.points[vertex]);
      }
    }
  }
};

/// Joins nearby points on open edges only, so that the fine detail of a sound mesh stays.
void close_cracks(TriangleMesh& mesh) {
  const LoosePoints ends(mesh, twin_half_edges(mesh));
  const std::vector<int>& loose = ends.vertices;
  const BoxTree tree(ends.boxes);
  std::vector<int> stand_in = first_indices(mesh.points.size());
  std::vector<bool> joined(mesh.points.size(), false);
  for (std::size_t i = 0; i < loose.size(); ++i) {
    if (joined[loose[i]]) continue;
    const Bounds near = grown(ends.boxes[i], ends.tolerance);
    tree.visit_overlapping(near, [&](int other) {
      if (joined[loose[other]] || !near.contains(ends.boxes[other])) return;
      joined[loose[other]] = true;
      stand_in[loose[other]] = loose[i];
    });
  }
  replace_points(mesh, stand_in);
}

void drop_collapsed_facets(TriangleMesh& mesh) {
  std::erase_if(mesh.triangles, [](const Index3& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
}

/// Keeps one of the facets that have the same corners, and returns which of those kept had a copy.
std::vector<bool> drop_copies(TriangleMesh& mesh) {
  const std::vector<int> first = first_of_equals(mesh.triangles, [](Index3 triangle) {
    std::ranges::sort(triangle);
    return triangle;
  });
  std::vector<int> copies(first.size(), 0);
  for (const int t : first) ++copies[t];
  std::vector<bool> had_copy;
  for (int t = 0; t < std::ssize(first); ++t) {
    if (first[t] != t) continue;
    mesh.triangles[had_copy.size()] = mesh.triangles[t];
    had_copy.push_back(copies[t] > 1);
  }
  mesh.triangles.resize(had_copy.size());
  return had_copy;
}

/// A patch of repeated facets is a part of the surface that was written twice, and then one copy closes it. Or it is
/// a flap, or the wall between two parts, whose two sides cancel; then one copy leaves edges with an odd count.
void drop_repeated_facets(TriangleMesh& mesh) {
  const std::vector<bool> had_copy = drop_copies(mesh);
  if (std::ranges::count(had_copy, true) == 0) return;
  const std::vector<int> twins = twin_half_edges(mesh);
  DisjointSets patches(had_copy.size());
  for (int h = 0; h < std::ssize(twins); ++h) {
    if (twins[h] > h && had_copy[h / 3] && had_copy[twins[h] / 3]) patches.unite(h / 3, twins[h] / 3);
  }
  std::vector<bool> is_attached(had_copy.size(), false);  // it closes some edge of the other facets
  std::vector<bool> is_odd(had_copy.size(), false);
  for (int h = 0; h < std::ssize(twins); ++h) {
    if (twins[h] == open_edge) is_odd[patches.find(h / 3)] = true;
    if (twins[h] >= 0 && !had_copy[twins[h] / 3]) is_attached[patches.find(h / 3)] = true;
  }
  for (const std::vector<int>& edge : crowded_edges(mesh, twins)) {
    for (const int h : edge) {
      if (edge.size() % 2 == 1) is_odd[patches.find(h / 3)] = true;
    }
  }
  std::vector<Index3> kept;
  for (int t = 0; t < std::ssize(had_copy); ++t) {
    const int patch = patches.find(t);
    if (!had_copy[t] || !is_odd[patch] || is_attached[patch]) kept.push_back(mesh.triangles[t]);
  }
  if (!kept.empty()) mesh.triangles = std::move(kept);  // else it is a sheet with two sides, and is named as open
}

void drop_straight_facets(TriangleMesh& mesh) {
  std::erase_if(mesh.triangles, [&](const Index3& t) {
    const auto [a, b, c] = mesh.corners(t);
    const double longest = std::max({(b - c).norm(), (c - a).norm(), (a - b).norm()});
    return 2.0 * mesh.area_vector(t).norm() <= 0.1 * weld_tolerance * square(longest);
  });
}

/// Splits each open edge at the loose points that lie on it. Straight facets may have sealed such T-junctions.
void mend_t_junctions(TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  const LoosePoints loose(mesh, twins);
  const BoxTree tree(loose.boxes);
  std::map<int, std::vector<int>> junctions;
  for (int h = 0; h < std::ssize(twins); ++h) {
    if (twins[h] != open_edge) continue;
    const Vec3& a = mesh.points[start_vertex(mesh, h)];
    const Vec3& b = mesh.points[end_vertex(mesh, h)];
    std::map<double, int> by_distance;
    tree.visit_overlapping(grown(Bounds(a).extend(b), loose.tolerance), [&](int k) {
      const Vec3& p = mesh.points[loose.vertices[k]];
      const bool is_on = (p - a).dot(p - b) < 0.0 && (p - a).cross(b - a).norm() <= loose.tolerance * (b - a).norm();
      if (is_on && std::ranges::count(mesh.triangles[h / 3], loose.vertices[k]) == 0)
        by_distance[(p - a).norm()] = loose.vertices[k];
    });
    for (const auto& [distance, point] : by_distance) junctions[h].push_back(point);
  }
  split_half_edges(mesh, std::move(junctions));
}

}  // namespace

void weld(TriangleMesh& mesh) {
  join_equal_points(mesh);
  drop_collapsed_facets(mesh);
  close_cracks(mesh);
  drop_straight_facets(mesh);
  drop_repeated_facets(mesh);
  mend_t_junctions(mesh);
  replace_points(mesh, first_indices(mesh.points.size()));
}

}  // namespace meniscus
