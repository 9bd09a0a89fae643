#include "shells.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace meniscus {
namespace {

/// Until `measure_shells` divides them, `middle` and `velocity` are integrals over the area.
void add(Shell& whole, const Shell& part) {
  whole.volume += part.volume;
  whole.area += part.area;
  whole.middle += part.middle;
  whole.velocity += part.velocity;
  whole.least_edge = std::min(whole.least_edge, part.least_edge);
  whole.wet_area += part.wet_area;
  whole.soap += part.soap;
  if (part.summit.z() > whole.summit.z()) whole.summit = part.summit;
}

/// Collective.
std::vector<Shell> measure_shells(const Surface& surface, const Components& components) {
  const Mesh& mesh = surface.mesh();
  const Vec3 apex = tank_centre(surface);
  std::vector<Shell> parts(components.count);
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const Corners corners = mesh.positions(triangle);
    const double edge = mesh.vertices[triangle.corners[0]].edge_length;
    const double area = area_vector(corners).norm() + square(1e-9 * edge);  // so that every shell has some
    Vec3 velocity = Vec3::Zero();
    for (const int v : triangle.corners) velocity += mesh.vertices[v].velocity / 3.0;
    add(parts[components.of(triangle)], {cone_volume(corners, apex), area, area * centroid(corners), area * velocity,
                                         edge, triangle.is_free() ? 0.0 : area, centroid(corners), triangle.soap});
  }
  std::vector<std::pair<int, Shell>> mine;
  for (int s = 0; s < components.count; ++s) {
    if (parts[s].least_edge < HUGE_VAL) mine.emplace_back(s, parts[s]);
  }
  std::vector<Shell> shells(components.count);
  for (const auto& [s, part] : surface.ranks().gather_all(mine)) add(shells[s], part);
  for (Shell& shell : shells) {
    if (shell.area == 0.0) continue;
    shell.middle /= shell.area;
    shell.velocity /= shell.area;
  }
  return shells;
}

/// Collective.
void trace_descent(const Surface& surface, const Components& components, DisjointSets& families,
                   std::vector<Shell>& shells) {
  std::set<std::array<int, 2>> descents;
  for (const int v : surface.owned_vertices()) {
    descents.insert({components.of_vertex[v], surface.mesh().vertices[v].piece});
  }
  std::vector<int> ancestor(shells.size(), no_piece);
  for (const auto& [shell, piece] : surface.ranks().gather_all(std::vector(descents.begin(), descents.end()))) {
    if (ancestor[shell] == no_piece) ancestor[shell] = piece;
    families.unite(ancestor[shell], piece);
  }
  for (std::size_t s = 0; s < shells.size(); ++s) shells[s].family = families.find(ancestor[s]);
}

/// For each shell, those that hold its summit, from the crossings above it. Collective.
std::vector<std::vector<int>> nest(const Surface& surface, const Components& components,
                                   const std::vector<Shell>& shells) {
  std::vector<std::vector<int>> around(shells.size());
  if (shells.size() < 2) return around;
  const Mesh& mesh = surface.mesh();
  std::vector<std::array<int, 2>> mine;
  for (int s = 0; s < components.count; ++s) {
    const Vec3& summit = shells[s].summit;
    if (surface.partition().owner(summit) != surface.ranks().rank()) continue;
    std::map<int, int> windings;
    for (const Triangle& triangle : mesh.triangles) {
      const std::optional<Piercing> piercing = pierce(mesh.positions(triangle), summit);
      if (piercing && piercing->z > summit.z()) windings[components.of(triangle)] += piercing->sign;
    }
    for (const auto& [other, winding] : windings) {
      if (other != s && winding != 0) mine.push_back({s, other});
    }
  }
  for (const auto& [inner, outer] : surface.ranks().gather_all(mine)) around[inner].push_back(outer);
  return around;
}

// An outer shell in the liquid is a bubble that has collapsed through itself, or the overlap of two pieces that joined.
void assign_pieces(std::vector<Shell>& shells, const std::vector<std::vector<int>>& around) {
  std::vector<int> outer;
  for (int s = 0; s < std::ssize(shells); ++s) {
    int depth = 0;
    for (const int other : around[s]) {
      const bool is_larger = std::abs(shells[other].volume) > std::abs(shells[s].volume);
      if (is_larger) depth += shells[other].volume > 0.0 ? 1 : -1;
    }
    shells[s].is_in_liquid = depth > 0;
    if (shells[s].volume > 0.0 && !shells[s].is_too_small() && depth <= 0) outer.push_back(s);
  }
  std::stable_sort(outer.begin(), outer.end(), [&](int a, int b) { return shells[a].volume > shells[b].volume; });
  for (int piece = 0; piece < std::ssize(outer); ++piece) shells[outer[piece]].piece = piece;
  for (int i = 0; i < std::ssize(shells); ++i) {
    Shell& inner = shells[i];
    if (inner.volume > 0.0 || inner.is_too_small()) continue;
    for (const int s : outer) {  // the last is the smallest
      const bool holds = std::find(around[i].begin(), around[i].end(), s) != around[i].end();
      // A body that has just gone under may still show through the chords of the film above it.
      const bool wets = inner.piece == no_piece && inner.is_mostly_wet() && shells[s].family == inner.family;
      if ((holds || wets) && shells[s].volume > -inner.volume) inner.piece = shells[s].piece;
    }
    if (inner.piece != no_piece) inner.family = shells[outer[inner.piece]].family;
  }
}

}  // namespace

std::vector<Shell> survey_shells(const Surface& surface, const Components& components, DisjointSets& families) {
  std::vector<Shell> shells = measure_shells(surface, components);
  trace_descent(surface, components, families, shells);
  assign_pieces(shells, nest(surface, components, shells));
  return shells;
}

}  // namespace meniscus
