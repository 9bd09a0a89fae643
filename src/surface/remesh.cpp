#include "meniscus/surface/remesh.hpp"

#include <cmath>
#include <utility>

#include "remesher.hpp"
#include "topology.hpp"

namespace meniscus {
namespace {

constexpr int passes = 3;

/// Square tiles in x and y. Anything narrower than a third of a tile is inside one in some pass.
class Tiling {
 public:
  Tiling(const Partition& partition, double longest_target, int pass)
      : partition_(partition),
        width_(passes * 6.0 * longest_target),
        origin_(partition.lattice().origin - Vec3::Constant(width_ * (pass + 0.5) / passes)) {}

  Id tile(const Corners& corners) const { return hashed_id(place(corners).x(), place(corners).y()); }
  int rank(const Corners& corners) const {
    return partition_.owner(Vec3(origin_ + width_ * (place(corners).cast<double>() + Vec3::Constant(0.5))));
  }

 private:
  Eigen::Vector3i place(const Corners& corners) const { return ((centroid(corners) - origin_) / width_).cast<int>(); }

  const Partition& partition_;
  double width_;
  Vec3 origin_;
};

void improve(Editor& editor, const Surroundings& surroundings, const RemeshLimits& limits) {
  constexpr int most_rounds = 5;
  Remesher remesher(editor, surroundings, limits);
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<int> vertices = editor.take_changed();
    if (limits.repairs) {
      for (const int v : vertices) wet_triangles(editor, surroundings, v);
    }
    for (const int v : vertices) remesher.split_long_edges(v);
    for (const int v : vertices) remesher.collapse_short_edges(v);
    for (const int v : vertices) remesher.clear_contact_line(v);
    for (const int v : vertices) remesher.flip_edges(v);
    for (const int v : vertices) remesher.centre(v);
  }
}

}  // namespace

void remesh(Surface& surface, const Surroundings& surroundings, const RemeshLimits& limits, double longest_target) {
  Mesh mesh = surface.owned_part();
  for (int pass = 0; pass < passes; ++pass) {
    const Tiling tiling(surface.partition(), longest_target, pass);
    mesh = deliver(std::move(mesh), surface.ranks(),
                   [&](const Corners& corners, std::vector<int>& ranks) { ranks.push_back(tiling.rank(corners)); });
    std::vector<Id> tiles;
    tiles.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) tiles.push_back(tiling.tile(mesh.positions(triangle)));
    Editor editor(std::move(mesh), tiles);
    if (limits.repairs) join_facing_surfaces(editor, surroundings, longest_target);
    improve(editor, surroundings, limits);
    mesh = std::move(editor).finish();
  }
  for (Vertex& vertex : mesh.vertices) vertex.inspected = false;
  surface = Surface(surface.partition(), std::move(mesh));
}

}  // namespace meniscus
