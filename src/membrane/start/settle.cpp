#include "membrane/start/settle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "membrane/corrections/repair.hpp"
#include "membrane/energy/conservative_forces.hpp"
#include "membrane/system/contacts.hpp"
#include "meniscus/bodies/collision.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/surface/remesh.hpp"

namespace meniscus::membrane {
namespace {

constexpr double longest_move = 0.4;  // in target edge lengths, as are all moves here

/// One damped Newton iteration on the energy at fixed volumes, with a pressure p for each piece and moves y:
///   [ 0        grad V   ] [ p ]   [ V_0 - V ]
///   [ grad V   -(K + R) ] [ y ] = [ -f      ]
/// The damping R changes the path, and not where it ends.
class Descent {
 public:
  /// `pressures` are the last iteration's, and become this one's.
  Descent(Scene& scene, const Case& setup, std::vector<double>& pressures)
      : scene_(scene),
        setup_(setup),
        pressures_(pressures),
        ranks_(scene.surface.ranks()),
        sigma_(setup.liquid.surface_tension(0.0)),
        unit_weight_(setup.liquid.density * setup.gravity.norm()),
        pieces_(measure_pieces(scene.surface, scene.volumes.size())),
        solids_(setup, scene.bodies),
        freedoms_(find_freedoms(scene, solids_)),
        system_(number()),
        unknowns_(scene, freedoms_, system_.numbering()),
        pushes_(find_pushes()),
        conservative_(unknowns_, solids_, pieces_, pushes_, setup, 0.0, 0.0) {}

  /// Returns the longest move that was called for.
  double take(Timers& timers) && {
    conservative_.add_to(system_, 1.0);
    add_volumes();
    add_bodies();
    using Kind = BlockMethod::Kind;
    const SolverSettings settings{
        "settle_",
        {{"pressure", Kind::direct, 1.0}, {"membrane", Kind::mesh_aggregation, -1.0}, {"body", Kind::direct, -1.0}},
        {1, 2, 0, 1, 2},
        1e-5};
    const Solution solution = std::move(system_).solve(settings, timers);
    for (std::size_t p = 0; p < pressures_.size(); ++p) pressures_[p] = ranks_.is_root() ? solution.values[p] : 0.0;
    ranks_.sum_each(pressures_);
    return move(solution);
  }

 private:
  Numbering number() const {
    const std::array<int, 2> counts = SurfaceUnknowns::counts(scene_, freedoms_);
    return {ranks_, {ranks_.is_root() ? static_cast<int>(pieces_.size()) : 0, counts[0], counts[1]}};
  }

  /// The stiffness per area of a piece's gentlest change of shape.
  double softness(const Piece& piece) const { return sigma_ / square(std::cbrt(piece.volume)) + 0.01 * unit_weight_; }

  /// The order of a floating body's stiffness.
  double firmness(const RigidBody& body) const { return sigma_ + unit_weight_ * square(body.feature_radius()); }

  Push push_of(int v, double pressure) const {
    const Freedom& freedom = freedoms_[v];
    return {pressure * freedom.volume_gradient, pressure * (freedom.volume_gradient - freedom.free_area)};
  }

  std::vector<Push> find_pushes() const {
    std::vector<Push> pushes(freedoms_.size());
    for (const int v : scene_.surface.owned_vertices()) {
      pushes[v] = push_of(v, pressures_[scene_.surface.mesh().vertices[v].piece]);
    }
    return pushes;
  }

  void add_volumes() {
    for (const int v : scene_.surface.owned_vertices()) {
      const Freedom& freedom = freedoms_[v];
      const int piece = scene_.surface.mesh().vertices[v].piece;
      for (const Term& term : unknowns_.along(v, push_of(v, 1.0))) {
        system_.add_pair(piece, term.unknown, term.weight);
      }
      const double damping = 0.1 * softness(pieces_[piece]) * freedom.free_area.norm();
      add_resistance(system_, unknowns_.speed(v), unknowns_.speed(v), damping);
    }
    for (int p = 0; ranks_.is_root() && p < static_cast<int>(pieces_.size()); ++p) {
      const Piece& piece = pieces_[p];
      system_.add_to_right_side(p, piece.free_area > 0.0 ? scene_.volumes[p] - piece.volume : 0.0);
      system_.add_to_preconditioner(p, p, (piece.free_area + 1e-3 * piece.wet_area) / (softness(piece) + unit_weight_));
      system_.guess(p, pressures_[p]);
    }
  }

  /// A body is damped along its contact line, and enough that the force on it now would move it by one longest move.
  void add_bodies() {
    std::vector<double> line_lengths(scene_.bodies.size(), 0.0);
    for (const int v : scene_.surface.owned_vertices()) {
      if (const int b = freedoms_[v].contact.body(); b >= 0) line_lengths[b] += freedoms_[v].line_length;
    }
    ranks_.sum_each(line_lengths);
    const std::vector<Vec6> zeros(scene_.bodies.size(), Vec6::Zero());
    std::vector<Vec3> pushes(pushes_.size());
    std::ranges::transform(pushes_, pushes.begin(), &Push::whole);
    std::vector<Vec6> forces = conservative_.body_wrenches(zeros, pushes, zeros);
    if (!ranks_.is_root()) return;
    const int count = static_cast<int>(scene_.bodies.size());
    for (int b = 0; b < count; ++b) forces[b] += applied_force(setup_, b, 0.0);

    const Linkages& linkages = unknowns_.linkages();
    Outlook outlook{{}, linkages.response(forces), {}};
    std::vector<double> dampings(count, 0.0);  // by root, and per mass
    for (int b = 0; b < count; ++b) {
      const RigidBody& body = scene_.bodies[b];
      const double reach = longest_move * edge_length_on(*body.shape, setup_);
      const double damping = 0.01 * firmness(body) / linkages.mass(b) + body.reach_of(outlook.displacements[b]) / reach;
      dampings[linkages.root(b)] = std::max(dampings[linkages.root(b)], damping);
    }
    for (int b = 0; b < count; ++b) {
      const RigidBody& body = scene_.bodies[b];
      outlook.displacements[b] /= dampings[linkages.root(b)];
      Mat6 matrix = dampings[linkages.root(b)] * body.inertia();
      matrix(2, 2) += 0.1 * sigma_ * line_lengths[b] / body.feature_radius();
      outlook.resistances.push_back(matrix(2, 2));
      // Spinning about a tilted axis of symmetry would be a way round the lock on its heading.
      const double spin_lock = linkages.is_alone(b) ? 1e3 * firmness(body) * square(body.outer_radius()) : 0.0;
      for (int k = 3; k < 6; ++k) {
        matrix.col(k) += spin_lock * (Vec6::Unit(k) - body.without_symmetric_turn(Vec6::Unit(k)));
      }
      add_resistance(system_, unknowns_, b, b, matrix);
    }
    outlook.collisions =
        limit_displacements(frictionless(scene_.bodies), Enclosure(setup_.domain), outlook.displacements);
    for (Collision& collision : outlook.collisions) collision.push = 0.0;  // it was found for inertia, not damping
    add_contacts(system_, unknowns_, outlook, 1.0);
  }

  double move(const Solution& solution) {
    std::vector<Vec6> motions = unknowns_.body_motions(solution);
    std::vector<Vec3> moves(freedoms_.size());
    double longest = 0.0;
    for (const int v : scene_.surface.owned_vertices()) {
      moves[v] = conservative_.lines().allowed(v, unknowns_.solved_speed(v, solution)) * freedoms_[v].direction;
      const double length = std::max(moves[v].norm(), (moves[v] + unknowns_.carried(v, motions)).norm());
      longest = std::max(longest, length / scene_.surface.mesh().vertices[v].edge_length);
    }
    longest = ranks_.max(longest);
    for (std::size_t b = 0; b < motions.size(); ++b) {
      longest = std::max(longest, motions[b].head<3>().norm() / edge_length_on(*scene_.bodies[b].shape, setup_));
    }
    const double share = std::min(1.0, longest_move / longest);
    for (Vec6& motion : motions) motion *= share;
    move_scene(scene_, setup_, displaced(scene_.bodies, motions, setup_, 0.0),
               [&](int v, Vertex&) -> Vec3 { return share * moves[v]; });
    return longest;
  }

  Scene& scene_;
  const Case& setup_;
  std::vector<double>& pressures_;
  Communicator ranks_;
  double sigma_;
  double unit_weight_;
  std::vector<Piece> pieces_;
  Solids solids_;
  std::vector<Freedom> freedoms_;
  BlockSystem system_;
  SurfaceUnknowns unknowns_;
  std::vector<Push> pushes_;
  ConservativeForces conservative_;
};

/// A few lengths that change when the energy does, in target edge lengths. Collective.
Eigen::VectorXd landmarks(const Scene& scene, const Case& setup) {
  std::vector<double> values;
  const auto add = [&](const Vec3& lengths, double edge) {
    for (const double length : lengths) values.push_back(length / edge);
  };
  for (const Piece& piece : measure_pieces(scene.surface, scene.volumes.size())) {
    const double depth = piece.centroid.dot(setup.gravity.normalized());
    add({std::sqrt(piece.free_area), std::sqrt(piece.wet_area), depth}, open_edge_length(setup));
  }
  for (const RigidBody& body : scene.bodies) {
    add(body.position, edge_length_on(*body.shape, setup));
    add(body.outer_radius() * body.rotation.vec(), edge_length_on(*body.shape, setup));
  }
  return Eigen::Map<Eigen::VectorXd>(values.data(), static_cast<Eigen::Index>(values.size()));
}

}  // namespace

void settle(Scene& scene, const Case& setup, Timers& timers) {
  constexpr double at_rest = 1e-5;
  constexpr int patience = 24;  // iterations; a multiple of the rattles' short periods
  constexpr int most_iterations = 1500;
  if (setup.liquid.surface_tension(0.0) == 0.0 && setup.gravity.isZero(0.0)) return;
  const auto settling = timers.time("settle");
  for (RigidBody& body : scene.bodies) body.locked[0] = body.locked[1] = body.locked[5] = true;

  std::vector<double> pressures;
  Eigen::VectorXd earlier;
  for (int iteration = 0;; ++iteration) {
    Timers inner;  // all of it counts as settling
    pressures.resize(scene.volumes.size(), 0.0);
    const double longest = Descent(scene, setup, pressures).take(inner);
    if (longest < at_rest) break;
    // A vertex may rattle on a sharp edge, or the remeshing undo a small move, without end and to no effect. A drop on
    // a sphere creeps for ever, since every place is as good. The longer that lasts, the more of it is put down to the
    // mesh.
    if (iteration % patience == 0) {
      const double no_effect = 1e-3 * std::max(1.0, square(iteration / 72.0));
      const Eigen::VectorXd now = landmarks(scene, setup);
      if (longest < longest_move && now.size() == earlier.size() && (now - earlier).isZero(no_effect)) break;
      earlier = now;
    }
    if (iteration == most_iterations) {
      throw RunError(fmt::format("the surface was still moving after {} iterations of settling", iteration));
    }
    remesh(scene.surface, Solids(setup, scene.bodies), RemeshLimits::running(), open_edge_length(setup));
    const bool had_liquid = !scene.volumes.empty();
    scene.volumes = label_pieces(scene.surface, scene.volumes);
    if (had_liquid && scene.volumes.empty()) throw RunError("the liquid has become too small for its mesh to follow");
  }
  scene.targets.assign(scene.volumes.size(), {});
  restore_volumes(scene, setup.domain);
  redistribute(scene, scene.surface.partition());
  for (std::size_t b = 0; b < scene.bodies.size(); ++b) scene.bodies[b].locked = setup.bodies[b].locked;
}

}  // namespace meniscus::membrane
