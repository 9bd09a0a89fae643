#include "membrane/corrections/repair.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "membrane/droplets/droplets.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/surface/bubbles.hpp"
#include "meniscus/surface/remesh.hpp"

namespace meniscus::membrane {
namespace {

// A step is taken again if a piece's volume is off by more than this share, plus a few cells that a cut may take.
constexpr double repairable_share = 0.03;
constexpr double repairable_cells = 8.0;

/// After an edit of the mesh. A bubble or a small piece may dwindle away with no change of topology. Collective.
void update_pieces(Scene& scene, const Case& setup, bool topology_changed) {
  const auto is_small = [&](double volume) { return volume < cube(3.0 * open_lengths(setup).longest); };
  scene.may_trap_air = scene.may_trap_air || topology_changed;
  if (!scene.may_trap_air && std::ranges::none_of(scene.volumes, is_small)) return;
  Inheritance inheritance = label_pieces(scene.surface, scene.volumes, scene.targets);
  scene.volumes = std::move(inheritance.volumes);
  scene.targets = std::move(inheritance.targets);
  const Partition& partition = scene.surface.partition();
  for (const Droplet& droplet : inheritance.droplets) {
    if (droplet.volume > repairable_cells * cube(setup.domain.resolution(droplet.position))) {
      throw StepError("the surface has lost track of much liquid near " + place_text(droplet.position));
    }
    if (partition.owner(droplet.position) == partition.ranks().rank()) scene.droplets.push_back(droplet);
  }
}

}  // namespace

void repair_surface(Scene& scene, const Case& setup, const Loads& loads, Account& account) {
  if (!is_due_for_remeshing(scene.surface)) return update_pieces(scene, setup, false);
  account.note(scene);
  const WettedSolids solids(setup, scene.bodies, loads);
  update_pieces(scene, setup, remesh_where_moved(scene.surface, solids, open_lengths(setup)));
  account.book(Correction::remeshing, scene);
}

bool untangle_surface(Scene& scene, const Case& setup, const Loads& loads, Account& account) {
  constexpr int most_attempts = 6;
  for (int attempt = 0;; ++attempt) {
    Tangles tangles = find_tangles(scene.surface);
    const std::optional<std::string> place =
        scene.surface.ranks().first_finding(tangles.place ? std::optional(place_text(*tangles.place)) : std::nullopt);
    if (!place) return attempt > 0;
    if (attempt == most_attempts) throw StepError("the surface stays tangled near " + *place);
    account.note(scene);
    const WettedSolids solids(setup, scene.bodies, loads);
    update_pieces(scene, setup, untangle(scene.surface, std::move(tangles), solids, open_lengths(setup)));
    account.book(Correction::untangling, scene);
  }
}

double restore_volumes(Scene& scene, const Domain& domain) {
  const Mesh& mesh = scene.surface.mesh();
  const std::vector<Contact> contacts = mesh.contacts();
  const std::vector<Vec3> free_area = free_areas(mesh);
  // Each vertex moves by a multiple of its normal, or of the normal's part along the planes that it may slide on.
  const auto holds = [&](SolidId solid) {
    return !domain.is_plane(solid) || domain.side(solid).wetting.receding_angle;
  };
  std::vector<Vec3> shift(mesh.vertices.size(), Vec3::Zero());
  std::vector<double> gain(scene.volumes.size(), 0.0);
  for (const int v : scene.surface.owned_vertices()) {
    if (!contacts[v].free || std::ranges::any_of(contacts[v].solids, holds)) continue;
    if (mesh.vertices[v].touching != no_solid) continue;
    shift[v] = free_area[v].normalized();
    for (const SolidId side : contacts[v].solids) shift[v][side.axis()] = 0.0;
    gain[mesh.vertices[v].piece] += shift[v].dot(free_area[v]);
  }
  scene.surface.ranks().sum_each(gain);

  constexpr int most_rounds = 8;
  const Bounds tank = domain.bounds();
  double worst = 0.0;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Piece> pieces = measure_pieces(scene.surface, scene.volumes.size());
    std::vector<double> distance(pieces.size(), 0.0);
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      const double missing = scene.volumes[p] - pieces[p].volume;
      const double spacing = domain.resolution(pieces[p].centroid);
      const double longest = 0.1 * spacing;
      worst =
          std::max(worst, std::abs(missing) / (repairable_share * scene.volumes[p] + repairable_cells * cube(spacing)));
      if (gain[p] > 0.0 && std::abs(missing) > 1e-12 * scene.volumes[p]) {
        distance[p] = std::clamp(missing / gain[p], -longest, longest);
      }
    }
    if (std::all_of(distance.begin(), distance.end(), [](double d) { return d == 0.0; })) break;
    scene.surface.change_vertices([&](int v, Vertex& vertex) {
      vertex.position = (vertex.position + distance[vertex.piece] * shift[v]).cwiseMax(tank.min()).cwiseMin(tank.max());
    });
  }
  return worst;
}

void finish_scene(Scene& scene, const Case& setup, const Loads& loads, double dt, Account& account) {
  constexpr int most_rounds = 8;
  account.note(scene);
  if (scene.may_trap_air) {
    scene.may_trap_air = hold_back_bubbles(scene.surface, dt);
    account.book(Correction::bubbles, scene);
  }
  // Restoring the volumes may make a narrow gap overlap, and untangling changes them.
  for (int round = 0; round < most_rounds; ++round) {
    if (land_droplets(scene, setup)) account.book(Correction::droplets, scene);
    if (restore_volumes(scene, setup.domain) > 1.0) {
      throw StepError("the surface has lost track of much liquid near " + fastest_place(scene.surface));
    }
    account.book(Correction::volume, scene);
    redistribute(scene, scene.surface.partition());
    if (!untangle_surface(scene, setup, loads, account)) return;
  }
  throw StepError("the surface keeps tangling near " + fastest_place(scene.surface));
}

}  // namespace meniscus::membrane
