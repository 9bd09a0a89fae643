// How volume and momentum pass from the old pieces to the new.

#include <algorithm>
#include <map>
#include <numeric>

#include "meniscus/surface/pieces.hpp"
#include "shells.hpp"

namespace meniscus {
namespace {

/// A new piece or a droplet, as the mesh has it.
struct Heir {
  int family = 0;
  double volume = 0.0;
  Vec3 velocity = Vec3::Zero();
};

/// The books of some old pieces and of all that descends from them. Momenta are per density.
struct Estate {
  double owed_volume = 0.0;
  double held_volume = 0.0;
  Vec3 owed_momentum = Vec3::Zero();
  Vec3 held_momentum = Vec3::Zero();
  Vec3 shortfall = Vec3::Zero();  ///< of velocity: the mean by volume
  Eigen::Array<bool, 3, 1> known = {true, true, true};

  void add(const Heir& heir) {
    held_volume += heir.volume;
    held_momentum += heir.volume * heir.velocity;
  }
  /// In proportion to its size.
  double volume_of(const Heir& heir) const { return owed_volume * (heir.volume / held_volume); }
  /// Its own, plus one change for all the heirs.
  Vec3 velocity_of(const Heir& heir) const {
    if (owed_volume == 0.0) return heir.velocity;
    return heir.velocity + known.select(owed_momentum / owed_volume - held_momentum / held_volume, 0.0).matrix();
  }
};

/// Labels the vertices, and deletes the shells that are part of no piece. Collective.
void relabel(Surface& surface, const Components& components, const std::vector<Shell>& shells) {
  surface.change_vertices([&](int v, Vertex& vertex) { vertex.piece = shells[components.of_vertex[v]].piece; });
  if (std::ranges::none_of(shells, [](const Shell& shell) { return shell.piece == no_piece; })) return;
  const Mesh& mesh = surface.mesh();
  std::vector<int> kept = surface.owned_triangles();
  std::erase_if(kept, [&](int t) { return shells[components.of(mesh.triangles[t])].piece == no_piece; });
  surface = Surface(surface.partition(), mesh.part(kept));
}

/// Collective.
std::vector<Heir> new_pieces(const Surface& surface, const std::vector<Shell>& shells) {
  std::vector<Heir> pieces;
  for (const Shell& shell : shells) {
    if (shell.piece == no_piece) continue;
    if (shell.piece >= std::ssize(pieces)) pieces.resize(shell.piece + 1);
    pieces[shell.piece].family = shell.family;
    pieces[shell.piece].volume += shell.volume;
  }
  const std::vector<Vec3> velocities = measure_velocities(surface, pieces.size());
  for (std::size_t p = 0; p < pieces.size(); ++p) pieces[p].velocity = velocities[p];
  return pieces;
}

/// The piece whose middle is nearest to what is left of a family, or else the largest.
int nearest_piece(const std::vector<Shell>& shells, int family) {
  const auto remains = std::ranges::find(shells, family, &Shell::family);
  if (remains == shells.end()) return 0;
  return std::ranges::min(shells, {},
                          [&](const Shell& shell) {
                            return shell.piece == no_piece ? HUGE_VAL : (shell.middle - remains->middle).norm();
                          })
      .piece;
}

Inheritance inherit(Surface& surface, const std::vector<double>& volumes, const std::vector<TargetVelocity>& targets,
                    bool droplets_fly) {
  const Components components = find_components(surface, [](const Triangle&) { return true; });
  DisjointSets families(volumes.size());
  const std::vector<Shell> shells = survey_shells(surface, components, families);
  relabel(surface, components, shells);

  std::map<int, Estate> estates;
  for (int old = 0; old < std::ssize(volumes); ++old) {
    Estate& estate = estates[families.find(old)];
    estate.owed_volume += volumes[old];
    estate.owed_momentum += volumes[old] * targets[old].velocity;
    if (estate.owed_volume > 0.0)
      estate.shortfall += volumes[old] / estate.owed_volume * (targets[old].shortfall - estate.shortfall);
    estate.known = estate.known && targets[old].known;
  }
  const std::vector<Heir> pieces = new_pieces(surface, shells);
  for (const Heir& piece : pieces) estates[piece.family].add(piece);
  std::vector<std::pair<Heir, const Shell*>> droplets;
  for (const Shell& shell : shells) {
    if (!droplets_fly || shell.piece != no_piece) continue;
    // What a cut leaves is often a mere flake. But the last of a family must fly, whatever its mesh has come to.
    const double flake = 0.02 * cube(shell.least_edge);
    // A scrap that wets its solid would have more energy as a droplet, and so goes to the liquid that is left.
    const bool wets = shell.wet_area > shell.area / 3.0 && !pieces.empty();  // a hemisphere has a third
    const bool is_drop = !shell.is_in_liquid && shell.volume > flake;
    if (wets || (!is_drop && estates[shell.family].held_volume > 0.0)) continue;
    droplets.push_back({{shell.family, std::max(shell.volume, flake), shell.velocity}, &shell});
    estates[shell.family].add(droplets.back().first);
  }

  Inheritance inheritance;
  for (const Heir& piece : pieces) {
    const Estate& estate = estates[piece.family];
    inheritance.volumes.push_back(estate.volume_of(piece));
    inheritance.targets.push_back({estate.velocity_of(piece), estate.known, estate.shortfall});
  }
  for (const auto& [heir, shell] : droplets) {
    const Estate& estate = estates[heir.family];
    inheritance.droplets.push_back({shell->middle, estate.velocity_of(heir), estate.volume_of(heir), shell->soap});
  }
  for (const auto& [family, estate] : estates) {
    if (estate.held_volume == 0.0 && !pieces.empty())
      inheritance.volumes[nearest_piece(shells, family)] += estate.owed_volume;
  }
  return inheritance;
}

}  // namespace

Inheritance label_pieces(Surface& surface, const std::vector<double>& volumes,
                         const std::vector<TargetVelocity>& targets) {
  return inherit(surface, volumes, targets, true);
}

std::vector<double> label_pieces(Surface& surface, const std::vector<double>& volumes) {
  return inherit(surface, volumes, std::vector<TargetVelocity>(volumes.size()), false).volumes;
}

}  // namespace meniscus
