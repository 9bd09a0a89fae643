#include "meniscus/surface/remesh.hpp"

#include <algorithm>
#include <cmath>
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

// Tiles must be many edges wide, and yet small enough to spread over the ranks. So where the lengths vary, the seeds
// are taken in classes, from the finest.
bool remesh_around(Surface& surface, const std::function<bool(const Vertex&)>& is_seed,
                   const Surroundings& surroundings, const RemeshLimits& limits, const OpenLengths& lengths) {
  constexpr double class_ratio = 3.0;
  bool changed_topology = false;
  double target = lengths.longest;
  while (target > 1.5 * class_ratio * lengths.shortest) target /= class_ratio;
  for (bool is_last = false; !is_last; target *= class_ratio) {
    is_last = target * std::sqrt(class_ratio) > lengths.longest;
    std::vector<char> seeds;
    seeds.reserve(surface.mesh().vertices.size());
    for (const Vertex& vertex : surface.mesh().vertices) {
      seeds.push_back(is_seed(vertex) && (is_last || vertex.edge_length <= target) ? 1 : 0);
    }
    if (lengths.shortest < lengths.longest && !surface.ranks().any(std::ranges::count(seeds, 1) > 0)) continue;
    surface.change_vertices([&](int v, Vertex& vertex) {
      if (seeds[v] != 0) vertex.travel = 0.0F;
    });
    changed_topology |= edit_in_tiles(surface, std::move(seeds), target, [&](Editor& editor) {
      if (limits.repairs) join_facing_surfaces(editor, surroundings, target);
      improve(editor, surroundings, limits);
    });
  }
  return changed_topology;
}

}  // namespace

bool remesh(Surface& surface, const Surroundings& surroundings, const RemeshLimits& limits,
            const OpenLengths& lengths) {
  surface.change_vertices([](int, Vertex& vertex) { vertex.travel = 1.0F; });
  return remesh_around(surface, is_due, surroundings, limits, lengths);
}

bool is_due_for_remeshing(const Surface& surface) {
  return surface.ranks().any(std::ranges::any_of(surface.mesh().vertices, is_due));
}

bool remesh_where_moved(Surface& surface, const Surroundings& surroundings, const OpenLengths& lengths) {
  // Those that will soon be due come along, so that a slow motion is remeshed seldom.
  const auto is_seed = [](const Vertex& vertex) { return is_due(vertex) || vertex.travel > 0.5F * far; };
  return remesh_around(surface, is_seed, surroundings, RemeshLimits::running(), lengths);
}

}  // namespace meniscus
