#include "membrane/start/descent.hpp"

#include <algorithm>
#include <cmath>

#include "membrane/contact_lines/air_film.hpp"
#include "membrane/ports/port.hpp"
#include "membrane/system/contacts.hpp"
#include "membrane/system/gas_rows.hpp"
#include "membrane/system/stops.hpp"
#include "membrane/system/surface_forces.hpp"
#include "meniscus/bodies/collision.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus::membrane {
namespace {

/// One damped Newton iteration on the energy at fixed volumes, with a pressure p for each piece and pocket, and moves
/// y:
///   [ 0        grad V   ] [ p ]   [ V_0 - V ]
///   [ grad V   -(K + R) ] [ y ] = [ -f      ]
/// The damping R changes the path, and not where it ends.
class Newton {
 public:
  Newton(const Scene& scene, const Case& setup, const Loads& loads, std::vector<double>& pressures)
      : scene_(scene),
        setup_(setup),
        loads_(loads),
        pressures_(pressures),
        ranks_(scene.surface.ranks()),
        sigma_(loads.tension),
        unit_weight_(setup.liquid.density * loads.gravity.norm()),
        kinematics_(setup, scene,
                    {ranks_.is_root() ? static_cast<int>(scene.volumes.size() + scene.air.pockets.size()) : 0, 0, 0}),
        system_(kinematics_.numbering),
        pushes_(find_pushes()),
        forces_({setup, scene, loads}, kinematics_, {pushes_}) {}

  Descent solve(Timers& timers) && {
    forces_.add_to(system_, 1.0);
    const auto resistance = [&](int v) {
      return sigma_ + unit_weight_ * square(setup_.domain.resolution(kinematics_.mesh().vertices[v].position));
    };
    Stops(kinematics_, forces_.pressing(), resistance,
          AirFilm(setup_, loads_, kinematics_.solids).stops_at_rest(kinematics_))
        .add_to(system_, [](int) -> Vec3 { return Vec3::Zero(); });
    add_volumes(forces_.pressing());
    add_pockets();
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
    return descent_from(solution);
  }

 private:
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

  /// A contact line that has overshot goes at most half way back, or it would rattle where its solid turns.
  double bisection(int v, double force) const {
    constexpr double stiffest = 100.0;
    const double last_move = scene_.surface.mesh().vertices[v].mean_velocity.dot(freedoms_[v].direction);
    return !freedoms_[v].wetting.empty() && force * last_move < 0.0
               ? std::min(-2.0 * force / last_move, stiffest * sigma_)
               : 0.0;
  }

  void add_volumes(const std::vector<double>& pressing) {
    for (const int v : scene_.surface.owned_vertices()) {
      const Freedom& freedom = freedoms_[v];
      const int piece = scene_.surface.mesh().vertices[v].piece;
      for (const Term& term : unknowns_.along(v, push_of(v, 1.0))) {
        system_.add_pair(piece, term.unknown, term.weight);
      }
      const double least_area = 0.01 * square(scene_.surface.mesh().vertices[v].edge_length);
      const double damping = 0.1 * softness(pieces_[piece]) * std::max(freedom.free_area.norm(), least_area);
      add_resistance(system_, unknowns_.speed(v), unknowns_.speed(v), damping + bisection(v, pressing[v]));
    }
    const std::vector<std::optional<double>> given = reservoir_pressures({setup_, scene_, loads_});
    for (int p = 0; ranks_.is_root() && p < static_cast<int>(pieces_.size()); ++p) {
      const Piece& piece = pieces_[p];
      const double yield = (piece.free_area + 1e-3 * piece.wet_area) / (softness(piece) + unit_weight_);
      system_.add_to_preconditioner(p, p, yield);
      system_.guess(p, given[p].value_or(pressures_[p]));
      if (const std::optional<double> pressure = given[p]) {
        constexpr double ease =
            1e6;  // with which the reservoir gives liquid, beside that with which the piece takes it
        system_.add(p, p, ease * yield);
        system_.add_to_right_side(p, ease * yield * *pressure);
      } else {
        system_.add_to_right_side(p, piece.free_area > 0.0 ? scene_.volumes[p] - piece.volume : 0.0);
      }
    }
  }

  Unknown first_pocket() const { return static_cast<Unknown>(pieces_.size()); }

  /// They give a little, since in a full tank their volumes follow from the liquid's.
  void add_pockets() {
    constexpr double give = 1e-6;
    if (scene_.air.empty()) return;
    couple_pockets(system_, kinematics_, first_pocket());
    for (int p = 0; ranks_.is_root() && p < std::ssize(scene_.air.pockets); ++p) {
      const Pocket& pocket = scene_.air.pockets[p];
      const double yield = 5.0 * square(std::cbrt(pocket.volume)) / (softness({pocket.volume}) + unit_weight_);
      system_.add(first_pocket() + p, first_pocket() + p, give * yield);
      system_.add_to_preconditioner(first_pocket() + p, first_pocket() + p, yield);
      system_.add_to_right_side(first_pocket() + p, pocket.volume - pocket.room);
    }
  }

  /// A body is damped along its contact line, and enough that the force on it now would move it by one longest move.
  void add_bodies() {
    std::vector<double> line_lengths(scene_.bodies.size(), 0.0);
    for (const int v : scene_.surface.owned_vertices()) {
      if (const int b = freedoms_[v].contact.body(); b >= 0) line_lengths[b] += freedoms_[v].line_length;
    }
    ranks_.sum_each(line_lengths);
    const int count = static_cast<int>(scene_.bodies.size());
    std::vector<Vec6> forces;
    for (int b = 0; b < count; ++b) forces.push_back(forces_.on_body(b, Vec6::Zero()));
    for (const int v : scene_.surface.owned_vertices()) {
      const int b = freedoms_[v].contact.body();
      if (b >= 0) forces[b] += unknowns_.wrench(v, forces_.on_vertex(v).whole + pushes_[v].whole);
    }
    sum_wrenches(ranks_, forces);
    if (!ranks_.is_root()) return;
    for (int b = 0; b < count; ++b) forces[b] += forces_.applied(b);

    const Linkages& linkages = unknowns_.linkages();
    Outlook outlook{{}, linkages.response(forces), {}};
    std::vector<double> dampings(count, 0.0);  // by root, and per mass
    for (int b = 0; b < count; ++b) {
      const RigidBody& body = scene_.bodies[b];
      const double reach = longest_move * edge_length_on(*body.shape, body.position, setup_);
      const double damping = 0.01 * firmness(body) / linkages.mass(b) + body.reach_of(outlook.displacements[b]) / reach;
      dampings[linkages.root(b)] = std::max(dampings[linkages.root(b)], damping);
    }
    for (int b = 0; b < count; ++b) {
      const RigidBody& body = scene_.bodies[b];
      outlook.displacements[b] /= dampings[linkages.root(b)];
      Mat6 matrix = dampings[linkages.root(b)] * body.inertia();
      matrix(2, 2) += 0.1 * sigma_ * line_lengths[b] / body.feature_radius();
      outlook.resistances.push_back(matrix(2, 2));
      // Spinning about an axis of symmetry that lies nearly level would be a way round the lock on its heading. If that
      // axis is nearer to upright, the body must be free to tilt every way.
      const Vec3 upright = body.without_symmetric_turn(Vec6::Unit(5)).tail<3>();
      const bool has_heading = body.symmetry.trace() > 1.5 || upright.squaredNorm() > 0.5;
      const double spin_lock =
          linkages.is_alone(b) && has_heading ? 1e3 * firmness(body) * square(body.outer_radius()) : 0.0;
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

  Descent descent_from(const Solution& solution) const {
    Descent descent{unknowns_.body_motions(solution), std::vector<Vec3>(freedoms_.size(), Vec3::Zero()),
                    solved_for_pockets(solution, kinematics_, first_pocket())};
    double leeway = 0.0;
    for (const int v : scene_.surface.owned_vertices()) {
      const Vertex& vertex = scene_.surface.mesh().vertices[v];
      const double speed = forces_.lines().allowed(v, unknowns_.solved_speed(v, solution));
      const Vec3 move = descent.moves[v] = speed * freedoms_[v].direction;
      const double length = std::max(move.norm(), (move + unknowns_.carried(v, descent.motions)).norm());
      descent.longest = std::max(descent.longest, length / vertex.edge_length);
      const auto is_curved = [&](SolidId solid) { return !kinematics_.solids.is_plane(solid); };
      const double of_facets =
          std::ranges::any_of(freedoms_[v].contact.solids, is_curved) ? sigma_ * freedoms_[v].line_length : 0.0;
      leeway += std::abs(speed) * (of_facets + std::abs(forces_.lines().force(v)));
      leeway += std::abs((forces_.on_vertex(v).whole - forces_.conservative().on_vertices[v].whole).dot(move));
    }
    for (int b = 0; b < std::ssize(descent.motions); ++b) {
      leeway += std::abs(forces_.facets().on_bodies[b].dot(descent.motions[b]));
      if (ranks_.is_root()) leeway += std::abs(loads_.forces[b].dot(descent.motions[b]));
      const double shift = descent.motions[b].head<3>().norm();
      descent.longest =
          std::max(descent.longest, shift / edge_length_on(*scene_.bodies[b].shape, scene_.bodies[b].position, setup_));
    }
    descent.longest = ranks_.max(descent.longest);
    descent.leeway = ranks_.sum(leeway);
    return descent;
  }

  const Scene& scene_;
  const Case& setup_;
  const Loads& loads_;
  std::vector<double>& pressures_;
  Communicator ranks_;
  double sigma_;
  double unit_weight_;
  Kinematics kinematics_;
  const std::vector<Piece>& pieces_ = kinematics_.pieces;
  const std::vector<Freedom>& freedoms_ = kinematics_.freedoms;
  const SurfaceUnknowns& unknowns_ = kinematics_.unknowns;
  BlockSystem system_;
  std::vector<Push> pushes_;
  SurfaceForces forces_;
};

}  // namespace

std::vector<std::optional<double>> reservoir_pressures(const Configuration& at) {
  const Mesh& mesh = at.scene.surface.mesh();
  std::vector<std::optional<double>> pressures(at.scene.volumes.size());
  for (const Port& port : find_ports(at.setup, at.scene.bodies)) {
    if (port.kind != Port::Kind::reservoir) continue;
    std::vector<double> wets(pressures.size(), 0.0);
    for (const Triangle& triangle : mesh.triangles) {
      if (triangle.solid == port.solid) wets[mesh.vertices[triangle.corners[0]].piece] = 1.0;
    }
    at.scene.surface.ranks().max_each(wets);
    const double pressure = (*port.value)(0.0) - hydrostatic_pressure(at.setup, at.loads.gravity, port.centre);
    for (std::size_t p = 0; p < wets.size(); ++p) {
      if (wets[p] == 0.0) continue;
      if (std::abs(pressures[p].value_or(pressure) - pressure) >
          1e-6 * (std::abs(pressure) + std::abs((*port.value)(0.0)))) {
        throw RunError("there is no equilibrium: the liquid flows from one reservoir to another; give settle: false");
      }
      pressures[p] = pressure;
    }
  }
  return pressures;
}

Descent find_descent(const Configuration& at, std::vector<double>& pressures) {
  Timers uncounted;  // all of it counts as settling
  return Newton(at.scene, at.setup, at.loads, pressures).solve(uncounted);
}

}  // namespace meniscus::membrane
