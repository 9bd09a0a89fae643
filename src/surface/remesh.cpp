#include "meniscus/surface/remesh.hpp"

#include <algorithm>
#include <utility>

#include "remesher.hpp"
#include "ridges.hpp"
#include "tiling.hpp"
#include "topology.hpp"

namespace meniscus {
namespace {

constexpr float far = 0.08F;  // edges; well within the margins of the running limits

bool is_due(const Vertex& vertex) { return vertex.travel > far || vertex.touching != no_solid; }

void improve(Editor& editor, const Surroundings& surroundings, const RemeshLimits& limits) {
  constexpr int most_rounds = 5;
  Remesher remesher(editor, surroundings, limits);
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<int> vertices = editor.take_changed();
    if (limits.repairs) {
      for (const int v : vertices) wet_triangles(editor, surroundings, v);
      for (const int v : vertices) cross_crease(editor, surroundings, v);
      for (const int v : vertices) leave_vertex_on_ridge(editor, surroundings, v);
    }
    for (const int v : vertices) remesher.split_long_edges(v);
    for (const int v : vertices) remesher.collapse_short_edges(v);
    for (const int v : vertices) remesher.clear_contact_line(v);
    for (const int v : vertices) remesher.flip_edges(v);
    for (const int v : vertices) remesher.centre(v);
  }
}

bool remesh_around(Surface& surface, std::vector<char> seeds, const Surroundings& surroundings,
                   const RemeshLimits& limits, double longest_target) {
  surface.change_vertices([&](int v, Vertex& vertex) {
    if (seeds[v] != 0) vertex.travel = 0.0F;
  });
  return edit_in_tiles(surface, std::move(seeds), longest_target, [&](Editor& editor) {
    if (limits.repairs) join_facing_surfaces(editor, surroundings, longest_target);
    improve(editor, surroundings, limits);
  });
}

}  // namespace

bool remesh(Surface& surface, const Surroundings& surroundings, const RemeshLimits& limits, double longest_target) {
  return remesh_around(surface, std::vector<char>(surface.mesh().vertices.size(), 1), surroundings, limits,
                       longest_target);
}

bool is_due_for_remeshing(const Surface& surface) {
  return surface.ranks().any(std::ranges::any_of(surface.mesh().vertices, is_due));
}

bool remesh_where_moved(Surface& surface, const Surroundings& surroundings, double longest_target) {
  const std::vector<Vertex>& vertices = surface.mesh().vertices;
  // Those that will soon be due come along, so that a slow motion is remeshed seldom.
  std::vector<char> seeds;
  seeds.reserve(vertices.size());
  for (const Vertex& vertex : vertices) seeds.push_back(is_due(vertex) || vertex.travel > 0.5F * far ? 1 : 0);
  return remesh_around(surface, std::move(seeds), surroundings, RemeshLimits::running(), longest_target);
}

}  // namespace meniscus
