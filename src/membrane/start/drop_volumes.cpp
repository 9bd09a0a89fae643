#include "membrane/start/drop_volumes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "meniscus/model/initial_liquid.hpp"

namespace meniscus::membrane {
namespace {

/// For each piece, the initial shapes that its surface comes from. Collective.
std::vector<std::set<int>> shapes_of_pieces(const Scene& scene, const Case& setup) {
  const InitialShapes liquid(setup);
  const Mesh& mesh = scene.surface.mesh();
  std::set<std::array<int, 2>> mine;
  for (const int t : scene.surface.owned_triangles()) {
    const Vertex& corner = mesh.vertices[mesh.triangles[t].corners[0]];
    mine.insert({corner.piece, liquid.nearest(corner.position).shape});
  }
  std::vector<std::set<int>> shapes(scene.volumes.size());
  for (const auto& [piece, shape] : scene.surface.ranks().gather_all(std::vector(mine.begin(), mine.end()))) {
    shapes[piece].insert(shape);
  }
  return shapes;
}

}  // namespace

void give_drops_their_volumes(Scene& scene, const Case& setup) {
  const std::vector<std::set<int>> shapes = shapes_of_pieces(scene, setup);
  std::map<int, std::vector<std::size_t>> pieces_of_shapes;
  for (std::size_t piece = 0; piece < shapes.size(); ++piece) {
    for (const int shape : shapes[piece]) pieces_of_shapes[shape].push_back(piece);
  }
  for (const auto& [shape, pieces] : pieces_of_shapes) {
    const Drop* drop = std::get_if<Drop>(&setup.initial[shape].shape);
    const auto is_shared = [&](std::size_t piece) { return shapes[piece].size() > 1; };
    if (drop == nullptr || !drop->volume || std::ranges::any_of(pieces, is_shared)) continue;
    double total = 0.0;
    for (const std::size_t piece : pieces) total += scene.volumes[piece];
    for (const std::size_t piece : pieces) scene.volumes[piece] *= *drop->volume / total;
  }
}

}  // namespace meniscus::membrane
