// Droplets that come back to the liquid.

#include <algorithm>
#include <cmath>
#include <optional>

#include "membrane/air/room.hpp"
#include "membrane/droplets/droplets.hpp"
#include "membrane/soap/coverage.hpp"
#include "meniscus/geometry/box_tree.hpp"
#include "meniscus/geometry/mesh_distance.hpp"

namespace meniscus::membrane {
namespace {

struct Landing {
  Droplet droplet;
  int piece;
};

/// This rank's triangles, as a droplet in its columns meets them.
class Shore {
 public:
  explicit Shore(const Mesh& mesh) : mesh_(mesh), tree_(boxes(mesh)) {}

  /// The piece that takes the droplet in, if any. One that is on its way out is moved clear of the surface instead.
  std::optional<int> receiver(Droplet& droplet) const {
    if (const std::optional<int> piece = piece_around(droplet.position)) return piece;
    const double clearance = 1.05 * outer_radius(droplet);
    const std::optional<Vertex> foot = nearest_within(droplet.position, clearance);
    if (!foot) return std::nullopt;
    const Vec3 outward = (droplet.position - foot->position).normalized();
    const Vec3 clear = foot->position + 1.01 * clearance * outward;
    const bool leaving = (droplet.velocity - foot->velocity).dot(outward) > 0.0;
    if (!leaving || nearest_within(clear, clearance)) return foot->piece;
    droplet.position = clear;
    return std::nullopt;
  }

 private:
  static std::vector<Bounds> boxes(const Mesh& mesh) {
    std::vector<Bounds> boxes;
    for (const Triangle& triangle : mesh.triangles) {
      const Corners x = mesh.positions(triangle);
      boxes.push_back(Bounds(x[0]).extend(x[1]).extend(x[2]));
    }
    return boxes;
  }

  std::optional<int> piece_around(const Vec3& point) const {
    int winding = 0;
    double lowest = HUGE_VAL;
    int piece = 0;
    tree_.visit_overlapping({point, Vec3(point.x(), point.y(), HUGE_VAL)}, [&](int t) {
      const std::optional<Piercing> piercing = pierce(mesh_.positions(mesh_.triangles[t]), point);
      if (!piercing || piercing->z <= point.z()) return;
      winding += piercing->sign;
      if (piercing->z > lowest) return;
      lowest = piercing->z;
      piece = mesh_.vertices[mesh_.triangles[t].corners[0]].piece;
    });
    return winding > 0 ? std::optional(piece) : std::nullopt;
  }

  /// The nearest point of the surface, with its velocity and piece.
  std::optional<Vertex> nearest_within(const Vec3& point, double reach) const {
    std::optional<Vertex> foot;
    double least = square(reach);
    tree_.visit_near(point, least, [&](int t) {
      const Index3& v = mesh_.triangles[t].corners;
      const Corners x = mesh_.positions(v);
      const Vec3 weights = nearest_weights(x, area_vector(x).normalized(), point);
      Vertex there;
      for (int i = 0; i < 3; ++i) {
        there.position += weights[i] * x[i];
        there.velocity += weights[i] * mesh_.vertices[v[i]].velocity;
      }
      there.piece = mesh_.vertices[v[0]].piece;
      if ((there.position - point).squaredNorm() < least) {
        least = (there.position - point).squaredNorm();
        foot = there;
      }
      return least;
    });
    return foot;
  }

  const Mesh& mesh_;
  BoxTree tree_;
};

/// Takes them from the scene. Returns those of all ranks. Collective.
std::vector<Landing> take_landings(Scene& scene) {
  std::vector<Landing> landings;
  if (!scene.droplets.empty() && !scene.surface.mesh().triangles.empty()) {
    const Shore shore(scene.surface.mesh());
    std::vector<Droplet> flying;
    for (Droplet& droplet : scene.droplets) {
      const std::optional<int> piece = shore.receiver(droplet);
      piece ? landings.push_back({droplet, *piece}) : flying.push_back(droplet);
    }
    scene.droplets = std::move(flying);
  }
  return scene.surface.ranks().gather_all(landings);
}

/// Raises a low, smooth mound with each droplet's volume and soap where it landed. Collective.
void raise_mounds(Scene& scene, const Case& setup, const std::vector<Landing>& landings) {
  const Solids solids(setup, scene.bodies);
  const std::vector<Contact>& contacts = scene.surface.contacts();
  const std::vector<Vec3> areas = free_areas(scene.surface.mesh());
  const auto profile = [&](int v, const Landing& landing) {
    const Vertex& vertex = scene.surface.mesh().vertices[v];
    if (vertex.piece != landing.piece || !contacts[v].is_dry()) return 0.0;
    const double reach = 3.0 * open_edge_length(setup, landing.droplet.position);
    return square(std::max(1.0 - (vertex.position - landing.droplet.position).squaredNorm() / square(reach), 0.0));
  };
  std::vector<double> gains(landings.size(), 0.0);
  for (const int v : scene.surface.owned_vertices()) {
    for (std::size_t l = 0; l < landings.size(); ++l) gains[l] += profile(v, landings[l]) * areas[v].norm();
  }
  scene.surface.ranks().sum_each(gains);
  const RoomKeeper keeper(scene, setup.domain);
  std::vector<double> coverage(areas.size(), 0.0);
  scene.surface.change_vertices([&](int v, Vertex& vertex) {
    double height = 0.0;
    for (std::size_t l = 0; l < landings.size(); ++l) {
      if (gains[l] == 0.0) continue;
      height += landings[l].droplet.volume / gains[l] * profile(v, landings[l]);
      coverage[v] += landings[l].droplet.soap / gains[l] * profile(v, landings[l]);
    }
    if (height == 0.0) return;
    vertex.position += std::min(height, 0.3 * vertex.edge_length) * areas[v].normalized();
    solids.place(vertex, contacts[v]);
  });
  keeper.follow(scene);
  if (setup.surfactant) add_coverage(scene.surface, std::move(coverage));
}

}  // namespace

bool land_droplets(Scene& scene, const Case& setup) {
  constexpr int most_rounds = 6;
  if (!scene.surface.ranks().any(!scene.droplets.empty())) return false;
  const Solids solids(setup, scene.bodies);
  for (int round = 0; round < most_rounds; ++round) {
    const bool merged = merge_droplets(scene);
    for (Droplet& droplet : scene.droplets) keep_out_of_solids(droplet, scene, solids, setup.domain);
    redistribute_droplets(scene);
    const std::vector<Landing> landings = take_landings(scene);
    for (const auto& [droplet, piece] : landings) {
      scene.volumes[piece] += droplet.volume;
      Vec3& velocity = scene.targets[piece].velocity;
      velocity += droplet.volume / scene.volumes[piece] * (droplet.velocity - velocity);
    }
    if (!landings.empty()) raise_mounds(scene, setup, landings);
    if (!merged && landings.empty() && round > 0) break;
  }
  redistribute_droplets(scene);
  return true;
}

}  // namespace meniscus::membrane
