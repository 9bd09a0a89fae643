// Parts of an assembly, and bosses of one part, may meet along an edge or at a point. Welding joins them there.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "meniscus/core/disjoint_sets.hpp"
#include "mesh_error.hpp"
#include "mesh_repair.hpp"

namespace meniscus {
namespace {

std::string edge_text(const TriangleMesh& mesh, int h) {
  return fmt::format("from {} to {}", point_text(mesh.points[start_vertex(mesh, h)]),
                     point_text(mesh.points[end_vertex(mesh, h)]));
}

void require_no_holes(const TriangleMesh& mesh, const std::vector<int>& twins) {
  const auto count = std::ranges::count(twins, open_edge);
  if (count == 0) return;
  throw MeshError(fmt::format(
      "the mesh is open: {} edges lie on a hole, such as that {}; fill the holes, or export a watertight solid", count,
      edge_text(mesh, static_cast<int>(std::ranges::find(twins, open_edge) - twins.begin()))));
}

/// The angle about their edge from the facet of h, through the solid behind it, to the facet of `other`, which runs
/// the opposite way. Facets that lie on each other are a full turn apart.
double wedge_angle(const TriangleMesh& mesh, int h, int other) {
  const Vec3 along = (mesh.points[end_vertex(mesh, h)] - mesh.points[start_vertex(mesh, h)]).normalized();
  const Vec3 normal = mesh.area_vector(mesh.triangles[h / 3]).normalized();
  const Vec3 into_other = along.cross(mesh.area_vector(mesh.triangles[other / 3]));
  const double angle = std::atan2(-normal.dot(into_other), normal.cross(along).dot(into_other));
  return angle > 1e-5 ? angle : angle + 2.0 * pi;
}

/// Pairs the facets at each crowded edge: first those that a surface already links, and of them the nearest.
void pair_crowded_edges(const TriangleMesh& mesh, std::vector<int>& twins) {
  DisjointSets patches(mesh.triangles.size());
  for (int h = 0; h < std::ssize(twins); ++h) {
    if (twins[h] > h) patches.unite(h / 3, twins[h] / 3);
  }
  for (const std::vector<int>& edge : crowded_edges(mesh, twins)) {
    std::vector<std::tuple<bool, double, int, int>> pairs;
    for (const int h : edge) {
      for (const int other : edge) {
        if (start_vertex(mesh, h) >= start_vertex(mesh, other)) continue;
        pairs.emplace_back(patches.find(h / 3) != patches.find(other / 3), wedge_angle(mesh, h, other), h, other);
      }
    }
    std::ranges::sort(pairs);
    for (const auto& [is_apart, angle, h, other] : pairs) {
      if (twins[h] != crowded_edge || twins[other] != crowded_edge) continue;
      twins[h] = other;
      twins[other] = h;
      patches.unite(h / 3, other / 3);
    }
    if (std::ranges::all_of(edge, [&](int h) { return twins[h] >= 0; })) continue;
    throw MeshError(
        fmt::format("{} facets share the edge {}, and do not close up in pairs; remove the inner walls, or export a "
                    "watertight solid",
                    edge.size(), edge_text(mesh, edge.front())));
  }
}

/// Gives each fan of facets about a point a point of its own.
void split_fans(TriangleMesh& mesh, const std::vector<int>& twins) {
  DisjointSets fans(twins.size());
  for (int h = 0; h < std::ssize(twins); ++h) {
    const bool run_alike = start_vertex(mesh, h) == start_vertex(mesh, twins[h]);
    fans.unite(h, run_alike ? twins[h] : next_half_edge(twins[h]));
    fans.unite(next_half_edge(h), run_alike ? next_half_edge(twins[h]) : twins[h]);
  }
  constexpr int none = -1;
  std::vector<int> point_of_fan(twins.size(), none);
  std::vector<Vec3> points;
  for (int h = 0; h < std::ssize(twins); ++h) {
    int& point = point_of_fan[fans.find(h)];
    if (point == none) {
      point = static_cast<int>(points.size());
      points.push_back(mesh.points[start_vertex(mesh, h)]);
    }
    mesh.triangles[h / 3][h % 3] = point;
  }
  mesh.points = std::move(points);
}

/// Where the two sides of a crowded edge are linked at both its ends, each pair of facets gets a point in its middle.
void split_shared_edges(TriangleMesh& mesh, const std::vector<int>& twins) {
  std::map<int, std::vector<int>> middles;
  for (const std::vector<int>& edge : crowded_edges(mesh, twin_half_edges(mesh))) {
    for (const int h : edge) {
      if (twins[h] < h) continue;
      middles[h] = middles[twins[h]] = {static_cast<int>(mesh.points.size())};
      mesh.points.push_back(0.5 * (mesh.points[start_vertex(mesh, h)] + mesh.points[end_vertex(mesh, h)]));
    }
  }
  split_half_edges(mesh, std::move(middles));
}

}  // namespace

std::vector<std::vector<int>> crowded_edges(const TriangleMesh& mesh, const std::vector<int>& twins) {
  std::map<std::pair<int, int>, std::vector<int>> by_ends;
  for (int h = 0; h < std::ssize(twins); ++h) {
    if (twins[h] == crowded_edge) by_ends[std::minmax({start_vertex(mesh, h), end_vertex(mesh, h)})].push_back(h);
  }
  std::vector<std::vector<int>> edges;
  for (auto& [ends, half_edges] : by_ends) edges.push_back(std::move(half_edges));
  return edges;
}

void split_half_edges(TriangleMesh& mesh, std::map<int, std::vector<int>> cuts) {
  while (!cuts.empty()) {
    const auto cut = cuts.extract(cuts.begin());
    const int h = cut.key();
    // The first triangle to be cut off takes the next edge with it, which may have cuts too.
    if (auto moved = cuts.extract(next_half_edge(h))) {
      moved.key() = 3 * static_cast<int>(mesh.triangles.size()) + next_half_edge(h) % 3;
      cuts.insert(std::move(moved));
    }
    for (auto point = cut.mapped().rbegin(); point != cut.mapped().rend(); ++point) {
      Index3 cut_off = mesh.triangles[h / 3];
      cut_off[h % 3] = *point;
      mesh.triangles[h / 3][next_half_edge(h) % 3] = *point;
      mesh.triangles.push_back(cut_off);
    }
  }
}

void separate_shells(TriangleMesh& mesh) {
  std::vector<int> twins = twin_half_edges(mesh);
  require_no_holes(mesh, twins);
  const bool is_crowded = std::ranges::count(twins, crowded_edge) > 0;
  if (is_crowded) pair_crowded_edges(mesh, twins);
  split_fans(mesh, twins);
  if (is_crowded) split_shared_edges(mesh, twins);
}

}  // namespace meniscus
