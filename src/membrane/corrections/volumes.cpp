#include "membrane/corrections/volumes.hpp"

#include <algorithm>
#include <cmath>

#include "membrane/air/room.hpp"

namespace meniscus::membrane {
namespace {

/// How each vertex moves for a unit shift of its surface: along its normal, or along the part of that which the planes
/// that it slides on allow.
std::vector<Vec3> find_shifts(const Scene& scene, const std::vector<Vec3>& free_area, const Domain& domain) {
  const Mesh& mesh = scene.surface.mesh();
  const std::vector<Contact>& contacts = scene.surface.contacts();
  const auto holds = [&](SolidId solid) {
    return !domain.is_plane(solid) || domain.side(solid).wetting.receding_angle;
  };
  std::vector<Vec3> shifts(mesh.vertices.size(), Vec3::Zero());
  for (const int v : scene.surface.owned_vertices()) {
    if (!contacts[v].free || std::ranges::any_of(contacts[v].solids, holds)) continue;
    if (mesh.vertices[v].touching != no_solid) continue;
    shifts[v] = free_area[v].normalized();
    for (const SolidId side : contacts[v].solids) shifts[v][side.axis()] = 0.0;
  }
  return shifts;
}

/// Shifts the free surface of the pieces, and that of the pockets.
class Shifter {
 public:
  /// Collective.
  Shifter(Scene& scene, const Domain& domain) : scene_(scene), domain_(domain), pieces_(scene.volumes.size()) {
    const std::vector<Vec3> areas = free_areas(scene.surface.mesh());
    shifts_ = find_shifts(scene, areas, domain);
    gains_.assign(2 * pieces_ + scene.air.pockets.size(), 0.0);
    for (const int v : scene.surface.owned_vertices()) {
      const Vertex& vertex = scene.surface.mesh().vertices[v];
      const int pocket = scene.air.pocket_at(vertex);
      gains_[(pocket == no_pocket ? 0 : pieces_) + vertex.piece] += shifts_[v].dot(areas[v]);
      if (pocket != no_pocket) gains_[2 * pieces_ + pocket] += shifts_[v].dot(areas[v]);
    }
    scene.surface.ranks().sum_each(gains_);
  }

  /// Towards the gas's volumes. Returns whether it had to. Collective.
  bool shift_pockets() {
    std::vector<double> distances;
    for (const Pocket& pocket : scene_.air.pockets) {
      distances.push_back(distance(pocket.room - pocket.volume, pocket.volume, gains_[2 * pieces_ + distances.size()],
                                   domain_.finest_resolution()));
    }
    return shift(distances, [&](const Vertex& vertex) { return scene_.air.pocket_at(vertex); });
  }

  /// The same for the liquid's. A piece takes it from the open air, if it faces any.
  bool shift_pieces(const std::vector<Piece>& pieces) {
    std::vector<double> distances;
    for (std::size_t p = 0; p < pieces_; ++p) {
      distances.push_back(distance(scene_.volumes[p] - pieces[p].volume, scene_.volumes[p],
                                   gains_[p] > 0.0 ? gains_[p] : gains_[pieces_ + p],
                                   domain_.resolution(pieces[p].centroid)));
    }
    return shift(distances, [&](const Vertex& vertex) {
      return scene_.air.pocket_at(vertex) == no_pocket || gains_[vertex.piece] == 0.0 ? vertex.piece : -1;
    });
  }

 private:
  static double distance(double missing, double volume, double gain, double cell) {
    return gain > 0.0 && std::abs(missing) > 1e-12 * volume ? std::clamp(missing / gain, -0.1 * cell, 0.1 * cell) : 0.0;
  }

  /// `group(vertex)` is its place in the list, or negative.
  template <class Group>
  bool shift(const std::vector<double>& distances, Group group) {
    if (std::ranges::all_of(distances, [](double d) { return d == 0.0; })) return false;
    const Bounds tank = domain_.bounds();
    const RoomKeeper keeper(scene_, domain_);
    scene_.surface.change_vertices([&](int v, Vertex& vertex) {
      if (group(vertex) < 0) return;
      vertex.position =
          (vertex.position + distances[group(vertex)] * shifts_[v]).cwiseMax(tank.min()).cwiseMin(tank.max());
    });
    keeper.follow(scene_);
    return true;
  }

  Scene& scene_;
  const Domain& domain_;
  std::size_t pieces_;
  std::vector<Vec3> shifts_;
  std::vector<double>
      gains_;  ///< of volume in a unit shift: each piece's in the open air, then in pockets; each pocket's
};

}  // namespace

double restore_volumes(Scene& scene, const Domain& domain) {
  constexpr int most_rounds = 8;
  Shifter shifter(scene, domain);
  double worst = 0.0;
  for (int round = 0; round < most_rounds; ++round) {
    const bool shifted_pockets = shifter.shift_pockets();
    const std::vector<Piece> pieces = measure_pieces(scene.surface, scene.volumes.size());
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      const double repairable =
          repairable_share * scene.volumes[p] + repairable_cells * cube(domain.resolution(pieces[p].centroid));
      worst = std::max(worst, std::abs(scene.volumes[p] - pieces[p].volume) / repairable);
    }
    if (!shifter.shift_pieces(pieces) && !shifted_pockets) break;
  }
  return worst;
}

}  // namespace meniscus::membrane
