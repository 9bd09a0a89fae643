#include "settle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "contacts.hpp"
#include "meniscus/bodies/collision.hpp"
#include "meniscus/core/error.hpp"
#include "statics.hpp"

namespace meniscus {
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
        freedoms_(find_freedoms(scene, Solids(setup, scene.bodies))),
        system_(number()),
        unknowns_(scene, freedoms_, system_.numbering()),
        pushes_(find_pushes()),
        statics_(unknowns_, pieces_, pushes_, setup, 0.0, Statics::LineDamping::off) {}

  /// Returns the longest move that was called for.
  double take(Timers& timers) && {
    statics_.add_to(system_, 1.0);
    add_volumes();
    add_bodies();
    using Kind = BlockMethod::Kind;
    const SolverSettings settings{
        "settle_",
        {{"pressure", Kind::direct, 1.0}, {"membrane", Kind::surface_multigrid, -1.0}, {"body", Kind::direct, -1.0}},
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

  std::vector<Vec3> find_pushes() const {
    std::vector<Vec3> pushes(freedoms_.size());
    for (const int v : scene_.surface.owned_vertices()) {
      pushes[v] = pressures_[scene_.surface.mesh().vertices[v].piece] * freedoms_[v].volume_gradient;
    }
    return pushes;
  }

  void add_volumes() {
    for (const int v : scene_.surface.owned_vertices()) {
      const Freedom& freedom = freedoms_[v];
      const int piece = scene_.surface.mesh().vertices[v].piece;
      for (const Term& term : unknowns_.along(v, freedom.volume_gradient)) {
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
    std::vector<Vec6> expected = statics_.body_wrenches({scene_.bodies.size(), Vec6::Zero()}, pushes_);
    std::vector<double> resistance;
    for (int b = 0; b < static_cast<int>(scene_.bodies.size()); ++b) {
      const RigidBody& body = scene_.bodies[b];
      const double radius = body.feature_radius();
      const double reach = longest_move * edge_length_on(*body.shape, setup_);
      const Vec6 force = expected[b] + stacked(body.mass * setup_.gravity, Vec3::Zero());
      const Vec6 yielding = body.mass * (body.mobility() * force);
      const double least = 0.01 * (sigma_ + unit_weight_ * square(radius));
      const double damping = least + body.reach_of(yielding) / reach;
      expected[b] = yielding / damping;
      Mat6 matrix = damping / body.mass * body.inertia();
      matrix(2, 2) += 0.1 * sigma_ * line_lengths[b] / radius;
      resistance.push_back(matrix(2, 2));
      // Spinning about a tilted axis of symmetry would be a way round the lock on its heading.
      const double spin_lock = 1e3 * (sigma_ + unit_weight_ * square(radius)) * square(body.outer_radius());
      for (int k = 3; k < 6; ++k) {
        matrix.col(k) += spin_lock * (Vec6::Unit(k) - body.without_symmetric_turn(Vec6::Unit(k)));
      }
      if (ranks_.is_root()) add_resistance(system_, unknowns_, b, b, matrix);
    }
    add_contacts(system_, unknowns_, setup_.domain.bounds(), expected, 1.0, resistance);
  }

  double move(const Solution& solution) {
    const std::vector<Vec6> motions = unknowns_.body_motions(solution);
    std::vector<Vec3> moves(freedoms_.size());
    double longest = 0.0;
    for (const int v : scene_.surface.owned_vertices()) {
      const Vec3 own = unknowns_.solved_speed(v, solution) * freedoms_[v].direction;
      moves[v] = own + unknowns_.carried(v, motions);
      longest =
          std::max(longest, std::max(own.norm(), moves[v].norm()) / scene_.surface.mesh().vertices[v].edge_length);
    }
    longest = ranks_.max(longest);
    std::vector<RigidBody> bodies = scene_.bodies;
    for (std::size_t b = 0; b < bodies.size(); ++b) {
      longest = std::max(longest, motions[b].head<3>().norm() / edge_length_on(*bodies[b].shape, setup_));
    }
    const double share = std::min(1.0, longest_move / longest);
    for (std::size_t b = 0; b < bodies.size(); ++b) bodies[b].displace(share * motions[b]);
    separate(bodies, setup_.domain.bounds());
    move_scene(scene_, setup_, bodies, [&](int v, Vertex&) -> Vec3 { return share * moves[v]; });
    return longest;
  }

  Scene& scene_;
  const Case& setup_;
  std::vector<double>& pressures_;
  Communicator ranks_;
  double sigma_;
  double unit_weight_;
  std::vector<Piece> pieces_;
  std::vector<Freedom> freedoms_;
  BlockSystem system_;
  SurfaceUnknowns unknowns_;
  std::vector<Vec3> pushes_;
  Statics statics_;
};

/// A few lengths that change when anything moves for good, in target edge lengths. Collective.
Eigen::VectorXd landmarks(const Scene& scene, const Case& setup) {
  std::vector<double> values;
  const auto add = [&](const Vec3& lengths, double edge) {
    for (const double length : lengths) values.push_back(length / edge);
  };
  for (const Piece& piece : measure_pieces(scene.surface, scene.volumes.size())) {
    add(piece.centroid, open_edge_length(setup));
    add({std::sqrt(piece.free_area), std::sqrt(piece.wet_area), 0.0}, open_edge_length(setup));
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
  constexpr double no_effect = 1e-3;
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
    // A vertex may rattle on a sharp edge, or the remeshing undo a small move, without end and to no effect.
    if (iteration % patience == 0) {
      const Eigen::VectorXd now = landmarks(scene, setup);
      if (longest < longest_move && now.size() == earlier.size() && (now - earlier).isZero(no_effect)) break;
      earlier = now;
    }
    if (iteration == most_iterations) {
      throw RunError(fmt::format("the surface was still moving after {} iterations of settling", iteration));
    }
    repair_surface(scene, setup);
  }
  restore_volumes(scene);
  redistribute(scene, scene.surface.partition());
  for (std::size_t b = 0; b < scene.bodies.size(); ++b) scene.bodies[b].locked = setup.bodies[b].locked;
}

}  // namespace meniscus
