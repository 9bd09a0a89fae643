#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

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

/// Joins nearby points on open edges only, so that the fine detail of a sound mesh stays.
void close_cracks(TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  std::vector<int> loose;
  std::vector<Bounds> boxes;
  for (int h = 0; h < std::ssize(twins); ++h) {
    if (twins[h] != open_edge) continue;
    for (const int vertex : {start_vertex(mesh, h), end_vertex(mesh, h)}) {
      loose.push_back(vertex);
      boxes.emplace_back(mesh.points[vertex]);
    }
  }
  const BoxTree tree(boxes);
  const double tolerance = weld_tolerance * bounds_of(mesh.points).diagonal().norm();
  std::vector<int> stand_in = first_indices(mesh.points.size());
  std::vector<bool> joined(mesh.points.size(), false);
  for (std::size_t i = 0; i < loose.size(); ++i) {
    if (joined[loose[i]]) continue;
    const Bounds near = grown(boxes[i], tolerance);
    tree.visit_overlapping(near, [&](int other) {
      if (joined[loose[other]] || !near.contains(boxes[other])) return;
      joined[loose[other]] = true;
      stand_in[loose[other]] = loose[i];
    });
  }
  replace_points(mesh, stand_in);
}

void drop_collapsed_facets(TriangleMesh& mesh) {
  std::erase_if(mesh.triangles, [](const Index3& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
}

void drop_repeated_facets(TriangleMesh& mesh) {
  const std::vector<int> first = first_of_equals(mesh.triangles, [](Index3 triangle) {
    std::ranges::sort(triangle);
    return triangle;
  });
  for (int t = 0; t < std::ssize(first); ++t) {
    if (first[t] != t) mesh.triangles[t] = {0, 0, 0};
  }
  drop_collapsed_facets(mesh);
}

/// The middle corners of dropped facets whose corners were in a line, by the ends of their longest edge.
using MiddleCorners = std::map<std::pair<int, int>, int>;

MiddleCorners drop_straight_facets(TriangleMesh& mesh) {
  MiddleCorners middles;
  std::erase_if(mesh.triangles, [&](const Index3& t) {
    const auto [a, b, c] = mesh.corners(t);
    int middle = 0;
    const double longest = Vec3((b - c).norm(), (c - a).norm(), (a - b).norm()).maxCoeff(&middle);
    if (2.0 * mesh.area_vector(t).norm() > 0.1 * weld_tolerance * square(longest)) return false;
    middles.emplace(std::minmax(t[(middle + 1) % 3], t[(middle + 2) % 3]), t[middle]);
    return true;
  });
  return middles;
}

/// A straight facet may have sealed a T-junction. The triangle across its longest edge then takes its middle corner.
void mend_t_junctions(TriangleMesh& mesh, MiddleCorners middles) {
  if (middles.empty()) return;
  const std::vector<int> twins = twin_half_edges(mesh);
  for (int h = 0; h < std::ssize(twins); ++h) {
    if (twins[h] != open_edge) middles.erase(std::minmax({start_vertex(mesh, h), end_vertex(mesh, h)}));
  }
  for (int h = 0; h < 3 * std::ssize(mesh.triangles); ++h) {
    while (const auto junction = middles.extract(std::minmax({start_vertex(mesh, h), end_vertex(mesh, h)}))) {
      Index3 other_half = mesh.triangles[h / 3];
      other_half[h % 3] = junction.mapped();
      mesh.triangles[h / 3][next_half_edge(h) % 3] = junction.mapped();
      mesh.triangles.push_back(other_half);
    }
  }
  drop_collapsed_facets(mesh);
}

}  // namespace

void weld(TriangleMesh& mesh) {
  join_equal_points(mesh);
  drop_collapsed_facets(mesh);
  close_cracks(mesh);
  drop_repeated_facets(mesh);
  mend_t_junctions(mesh, drop_straight_facets(mesh));
  replace_points(mesh, first_indices(mesh.points.size()));
}

}  // namespace meniscus
