#include "membrane/start/settle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "membrane/air/sheets.hpp"
#include "membrane/air/trapping.hpp"
#include "membrane/corrections/volumes.hpp"
#include "membrane/soap/tension_law.hpp"
#include "membrane/start/descent.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/surface/remesh.hpp"

namespace meniscus::membrane {
namespace {

constexpr double at_rest = 1e-5;  // edges
constexpr double creep = 1e-3;    // edges in an iteration

/// Takes the scene down its energy, one descent at a time.
class Settler {
 public:
  /// Soap will cover the surface evenly.
  Settler(Scene& scene, const Case& setup) : scene_(scene), setup_(setup), loads_(loads_at(setup, 0.0)) {
    if (setup.surfactant)
      loads_.tension -= TensionLaw(*setup.surfactant, loads_.tension).pressure(setup.surfactant->coverage);
  }

  /// Returns false once there is nothing to gain.
  bool iterate() {
    const double moved = descend();
    if (moved == 0.0) return false;
    remesh_scene();
    return !has_stalled(moved);
  }

  /// Remeshing may undo the same move again and again, so the last iterations leave the mesh as it is. Nothing is then
  /// due for remeshing until it moves. Returns false if more than a creep is left.
  bool polish(const StopCheck& stop_if_asked) {
    constexpr int most_iterations = 60;
    double moved = 0.0;
    double move = 0.0;
    for (int iteration = 0; iteration < most_iterations && moved < longest_move; ++iteration) {
      move = descend();
      if (move == 0.0) break;
      moved += move;
      stop_if_asked();
    }
    scene_.surface.change_vertices([](int, Vertex& vertex) {
      vertex.mean_velocity.setZero();
      vertex.travel = 0.0F;
    });
    return move < creep;
  }

  /// Returns whether the surface was tangled. If so, the search starts afresh.
  bool mend() {
    if (!untangle_once()) return false;
    relabel();
    lowest_ = HUGE_VAL;
    return true;
  }

  /// A piece on a reservoir keeps the volume that it has reached.
  void close_reservoirs() {
    const std::vector<std::optional<double>> given = reservoir_pressures({setup_, scene_, loads_});
    const std::vector<Piece> pieces = measure_pieces(scene_.surface, scene_.volumes.size());
    for (std::size_t p = 0; p < given.size(); ++p) scene_.volumes[p] = given[p] ? pieces[p].volume : scene_.volumes[p];
  }

  /// For a message.
  std::string what_moves() const {
    std::size_t fastest = 0;
    const auto reach = [&](std::size_t b) { return scene_.bodies[b].reach_of(last_motions_[b]); };
    for (std::size_t b = 1; b < last_motions_.size(); ++b) fastest = reach(b) > reach(fastest) ? b : fastest;
    const std::string place = fastest_place(scene_.surface);
    if (last_motions_.empty() || reach(fastest) < 1e-3 * open_lengths(setup_).shortest)
      return "the liquid near " + place;
    return fmt::format("body \"{}\"", setup_.bodies[fastest].name);
  }

 private:
  /// E - p (V - V_0), which an error of the volumes does not change, less the work of the bodies' `force`.
  double merit(const Scene& scene) const {
    double energy = scene.surface.ranks().sum(find_energy({setup_, scene, loads_}, measure(setup_, scene)).total());
    const double datum = hydrostatic_pressure(setup_, loads_.gravity, Vec3::Zero());  // where the liquid has no energy
    const std::vector<Piece> pieces = measure_pieces(scene.surface, scene.volumes.size());
    for (std::size_t p = 0; p < std::min(pieces.size(), pressures_.size()); ++p) {
      energy -= (pressures_[p] + datum) * (pieces[p].volume - scene.volumes[p]);
    }
    for (std::size_t b = 0; b < scene.bodies.size(); ++b)
      energy -= loads_.forces[b].head<3>().dot(scene.bodies[b].position);
    return energy;
  }

  /// A change of energy that is nothing to this mesh.
  double negligible() const {
    const double edge = open_lengths(setup_).shortest;
    return 1e-6 * square(edge) * (loads_.tension + setup_.liquid.density * loads_.gravity.norm() * square(edge));
  }

  /// Finds a move, and halves it until the energy falls or there is little of it left. Returns its length in edges, or
  /// 0 if all is at rest.
  double descend() {
    constexpr int most_halvings = 3;
    pressures_.resize(scene_.volumes.size(), 0.0);
    const Descent descent = find_descent({setup_, scene_, loads_}, pressures_);
    for (std::size_t p = 0; p < descent.compressions.size(); ++p) {
      double& pressure = scene_.air.pockets[p].pressure;
      pressure = std::max(pressure + descent.compressions[p], 0.5 * pressure);
    }
    if (descent.longest < at_rest) return 0.0;
    const double before = merit(scene_);
    double share = std::min(1.0, longest_move / descent.longest);
    for (int halvings = 0;; ++halvings, share *= 0.5) {
      last_motions_ = descent.motions;
      for (Vec6& motion : last_motions_) motion *= share;
      Scene trial = scene_;
      move_scene(trial, setup_, displaced(trial.bodies, last_motions_, setup_, 0.0),
                 [&](int v, Vertex& vertex) -> Vec3 { return vertex.mean_velocity = share * descent.moves[v]; });
      if (halvings < most_halvings && merit(trial) > before + share * descent.leeway + negligible()) continue;
      scene_ = std::move(trial);
      return share * descent.longest;
    }
  }

  void relabel() {
    scene_.volumes = label_pieces(scene_.surface, scene_.volumes);
    trap_air(scene_, setup_, loads_.ambient);
  }

  bool untangle_once() {
    Tangles tangles = find_tangles(scene_.surface);
    if (!scene_.surface.ranks().any(tangles.place.has_value())) return false;
    untangle(scene_.surface, std::move(tangles), WettedSolids(setup_, scene_.bodies, loads_), open_lengths(setup_));
    return true;
  }

  /// Throws RunError if liquid has parted from the rest and hangs on nothing.
  void remesh_scene() {
    const std::size_t earlier_count = scene_.volumes.size();
    if (!is_due_for_remeshing(scene_.surface)) return;
    const WettedSolids solids(setup_, scene_.bodies, loads_);
    remesh_where_moved(scene_.surface, solids, open_lengths(setup_));
    untangle_once();
    relabel();
    if (earlier_count > 0 && scene_.volumes.empty())
      throw RunError("the liquid has become too small for its mesh to follow");
    const std::vector<double> held = find_held();
    const auto loose = std::ranges::count(held, 0.0);
    if (loose > std::exchange(loose_pieces_, loose) && !loads_.gravity.isZero(0.0)) {
      const Piece drop = measure_pieces(scene_.surface, held.size())[std::ranges::find(held, 0.0) - held.begin()];
      throw RunError(
          fmt::format("there is no equilibrium: a drop of {:.3g} m3 breaks away near {} and falls; use less "
                      "liquid, or settle: false to watch it",
                      drop.volume, place_text(drop.centroid)));
    }
  }

  /// By piece: 1 if it may rest on some solid. An upright side with a single contact angle carries nothing.
  std::vector<double> find_held() const {
    const Mesh& mesh = scene_.surface.mesh();
    const bool rides = std::ranges::any_of(loads_.angles, &ContactAngles::repels);  // and so wets nothing
    std::vector<double> held(scene_.volumes.size(), rides ? 1.0 : 0.0);
    for (const Triangle& triangle : mesh.triangles) {
      if (triangle.is_free()) continue;
      const bool is_upright = setup_.domain.is_plane(triangle.solid) && loads_.gravity[triangle.solid.axis()] == 0.0;
      if (!is_upright || setup_.wetting(triangle.solid).receding_angle)
        held[mesh.vertices[triangle.corners[0]].piece] = 1.0;
    }
    scene_.surface.ranks().max_each(held);
    return held;
  }

  // On a curved solid the facets leave a small force that E does not have, so a drop may creep over a sphere for ever.
  // And remeshing may undo the same move again and again.
  bool has_stalled(double moved) {
    constexpr int patience = 24;  // iterations; four times as many unless it only creeps
    const double now = merit(scene_);
    // Newton's method is done in far fewer. What goes on must then gain more than one edit of the mesh would.
    constexpr int long_enough = 200;
    const double worthwhile = (++iterations_ > long_enough ? 1e4 : 1.0) * negligible();
    idle_ = now < lowest_ - worthwhile ? 0 : idle_ + 1;
    if (idle_ == 0) lowest_ = now;
    return idle_ >= (moved < creep ? patience : 4 * patience);
  }

  Scene& scene_;
  const Case& setup_;
  Loads loads_;
  std::vector<double> pressures_;
  std::vector<Vec6> last_motions_;
  double lowest_ = HUGE_VAL;
  int iterations_ = 0;
  int idle_ = 0;
  std::ptrdiff_t loose_pieces_ = PTRDIFF_MAX;
};

/// Collective.
void refuse_rising_bubbles(const Scene& scene, const Case& setup) {
  if (scene.air.empty() || setup.gravity(0.0).isZero(0.0)) return;
  Surface surface = scene.surface;
  for (const Sheet& sheet : label_sheets(surface).all) {
    if (!sheet.is_bubble()) continue;
    throw RunError("there is no equilibrium: the bubble near " + place_text(sheet.middle) +
                   " rises; start it against a solid, or give settle: false");
  }
}

}  // namespace

void settle(Scene& scene, const Case& setup, const StopCheck& stop_if_asked, Timers& timers) {
  constexpr int most_iterations = 6000;
  constexpr int most_rounds = 12;
  if (setup.liquid.surface_tension(0.0) == 0.0 && setup.gravity(0.0).isZero(0.0)) return;
  refuse_rising_bubbles(scene, setup);
  const auto settling = timers.time("settle");
  for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
    std::array<bool, 6>& locked = scene.bodies[b].locked;
    locked[5] = true;
    if (!setup.bodies[b].spring) locked[0] = locked[1] = true;
  }

  Settler settler(scene, setup);
  int iterations = 0;
  for (int round = 0; round < most_rounds; ++round) {
    while (settler.iterate()) {
      stop_if_asked();
      if (++iterations < most_iterations) continue;
      throw RunError(fmt::format(
          "found no equilibrium in {} iterations of settling: {} keeps moving, and the energy keeps falling",
          iterations, settler.what_moves()));
    }
    const bool is_still = settler.polish(stop_if_asked);
    if (!settler.mend() && is_still) break;
  }
  settler.close_reservoirs();
  scene.targets.assign(scene.volumes.size(), {});
  restore_volumes(scene, setup.domain);
  redistribute(scene, scene.surface.partition());
  for (std::size_t b = 0; b < scene.bodies.size(); ++b) scene.bodies[b].locked = setup.bodies[b].locked;
}

}  // namespace meniscus::membrane
