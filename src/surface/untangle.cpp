#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "crossings.hpp"
#include "local_shape.hpp"
#include "remesher.hpp"
#include "tiling.hpp"
#include "topology.hpp"

namespace meniscus {
namespace {

/// Works on one tile. Where two sheets have passed through each other, bridges perforate them. Smoothing then draws
/// each rim back over the part that is inside out, as tension would, and flattens a fold. What is left is coarsened.
class Untangler {
 public:
  Untangler(Editor& editor, const Surroundings& surroundings, Id tile)
      : editor_(editor), surroundings_(surroundings), remesher_(editor, surroundings, limits_), tile_(tile) {}

  void run() {
    constexpr int gentle_rounds = 4;
    constexpr int most_rounds = 16;
    for (int round = 0; round < most_rounds; ++round) {
      const std::vector<TrianglePair> pairs = find_crossings(editor_.mesh(), triangles());
      if (pairs.empty()) return;
      std::set<int> lifted;
      std::set<int> vertices;
      std::set<int> loose;
      std::vector<TrianglePair> folds;
      for (const TrianglePair& pair : pairs) {
        if (round == 0) bridge(pair);  // later ones would breed in the tangle that the first make
        if (is_gone(pair)) continue;
        if (round >= 2 * gentle_rounds && lift_line(pair, lifted)) continue;
        // Where a line has overrun wet triangles, mending those is enough, and leaves the liquid's shape alone.
        const bool only_wet = round < 2 * gentle_rounds && is_underfoot(pair);
        if (!only_wet) folds.push_back(pair);
        for (const int t : pair) {
          for (const int v : editor_.triangle(t).corners) {
            vertices.insert(v);
            if (!only_wet || (editor_.is_editable(v) && !editor_.contact(v).free)) loose.insert(v);
          }
        }
      }
      if (round >= gentle_rounds) {
        coarsen(folds);
        for (const int v : vertices) let_go(v);
      }
      for (const int v : loose) remesher_.smooth(v);
      for (const int v : vertices) wet_triangles(editor_, surroundings_, v);
      for (const int v : vertices) cross_crease(editor_, surroundings_, v);
      for (const int v : vertices) remesher_.collapse_short_edges(v);
      for (const int v : vertices) remesher_.clear_contact_line(v);
      for (const int v : vertices) remesher_.flip_edges(v);
    }
  }

 private:
  std::vector<int> triangles() const {
    std::vector<int> found;
    const auto is_here = [&](int v) { return editor_.is_editable(v) && editor_.tile(v) == tile_; };
    for (int t = 0; t < std::ssize(editor_.mesh().triangles); ++t) {
      if (!editor_.is_removed(t) && std::ranges::any_of(editor_.triangle(t).corners, is_here)) found.push_back(t);
    }
    return found;
  }

  bool is_underfoot(const TrianglePair& pair) const {
    return std::ranges::any_of(pair, [&](int t) { return is_on_plane(editor_.mesh(), editor_.triangle(t)); });
  }

  bool is_gone(const TrianglePair& pair) const { return editor_.is_removed(pair[0]) || editor_.is_removed(pair[1]); }

  /// Between the nearest corners that face each other.
  void bridge(const TrianglePair& pair) {
    if (is_gone(pair)) return;
    std::vector<std::tuple<double, int, int>> spans;
    for (const int a : editor_.triangle(pair[0]).corners) {
      for (const int b : editor_.triangle(pair[1]).corners) spans.emplace_back(length(editor_, a, b), a, b);
    }
    std::sort(spans.begin(), spans.end());
    for (const auto& [span, a, b] : spans) {
      if (a == b || join_if_facing(editor_, surroundings_, a, b)) return;
    }
  }

  /// Lifts a contact line a little where it has come down on the crease between its solid and a curved one, unless it
  /// has been `lifted` already. Returns whether the pair is at such a place.
  bool lift_line(const TrianglePair& pair, std::set<int>& lifted) {
    bool found = false;
    for (const int t : pair) {
      if (editor_.triangle(t).is_free()) continue;
      for (const int v : editor_.triangle(t).corners) {
        const SolidId solid = editor_.vertex(v).touching;
        if (!editor_.is_editable(v) || (solid == no_solid && !lifted.contains(v))) continue;
        found = true;
        if (lifted.insert(v).second) lift(v, solid);
      }
    }
    return found;
  }

  void lift(int v, SolidId solid) {
    Vertex moved = editor_.vertex(v);
    moved.position += 0.04 * moved.edge_length * surroundings_.nearest(solid, moved.position).normal;
    surroundings_.place(moved, editor_.contact(v));
    editor_.set_vertex(v, moved);
  }

  /// Where the lines on the two sides of a wet strip have passed each other, the liquid has come off its solid.
  void let_go(int v) {
    if (!editor_.is_editable(v)) return;
    const auto is_on_line = [&](int corner) { return editor_.is_editable(corner) && editor_.contact(corner).free; };
    for (const int t : editor_.fan(v)) {
      const Triangle triangle = editor_.triangle(t);
      if (triangle.is_free() || !std::ranges::all_of(triangle.corners, is_on_line)) continue;
      const Corners x = editor_.mesh().positions(triangle);
      if (soundness(x, into_solid(surroundings_, triangle.solid, x)) < 0.3) editor_.set_solid(t, no_solid);
    }
  }

  void coarsen(const std::vector<TrianglePair>& pairs) {
    std::set<int> touched;
    const auto is_touched = [&](int t) {
      return editor_.is_removed(t) ||
             std::ranges::any_of(editor_.triangle(t).corners, [&](int v) { return touched.contains(v); });
    };
    for (const auto& [one, other] : pairs) {
      if (is_touched(one) || is_touched(other)) continue;
      for (const int t : {one, other}) {
        if (editor_.is_removed(t)) continue;
        const Index3 corners = editor_.triangle(t).corners;
        if (remesher_.coarsen(t)) touched.insert(corners.begin(), corners.end());
      }
    }
  }

  static constexpr RemeshLimits limits_ = RemeshLimits::running();
  Editor& editor_;
  const Surroundings& surroundings_;
  Remesher remesher_;
  Id tile_;
};

}  // namespace

Tangles find_tangles(const Surface& surface) {
  const Mesh& mesh = surface.mesh();
  std::vector<int> all(mesh.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  Tangles tangles{std::vector<char>(mesh.vertices.size(), 0), std::nullopt};
  for (const TrianglePair& pair : find_crossings(mesh, all)) {
    tangles.place = centroid(mesh.positions(mesh.triangles[pair[0]]));
    for (const int t : pair) {
      for (const int v : mesh.triangles[t].corners) tangles.corners[v] = 1;
    }
  }
  return tangles;
}

bool untangle(Surface& surface, Tangles tangles, const Surroundings& surroundings, const OpenLengths& lengths) {
  surface.collect_flags(tangles.corners);
  double longest_target = lengths.shortest;
  for (const int v : surface.owned_vertices()) {
    if (tangles.corners[v] != 0) longest_target = std::max(longest_target, surface.mesh().vertices[v].edge_length);
  }
  longest_target = std::min(surface.ranks().max(longest_target), lengths.longest);
  spread_in_space(surface, tangles.corners);
  return edit_in_tiles(surface, std::move(tangles.corners), longest_target, [&](Editor& editor) {
    std::set<Id> tiles;
    for (int v = 0; v < std::ssize(editor.mesh().vertices); ++v) {
      if (editor.is_editable(v)) tiles.insert(editor.tile(v));
    }
    for (const Id tile : tiles) Untangler(editor, surroundings, tile).run();
  });
}

}  // namespace meniscus
