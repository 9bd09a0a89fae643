#include "coupled_system.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "contacts.hpp"
#include "viscosity.hpp"

namespace meniscus {

Numbering CoupledSystem::number(const Scene& scene, const std::vector<Freedom>& freedoms, const Coupling& coupling,
                                bool with_velocities) {
  const std::array<int, 2> counts = SurfaceUnknowns::counts(scene, freedoms);
  std::vector<int> blocks = {static_cast<int>(coupling.nodes.size()), counts[0], counts[1], 0, 0, 0};
  for (const Link& link : coupling.links) blocks[velocity_block + link.axis] += with_velocities ? 1 : 0;
  return {scene.surface.ranks(), blocks};
}

CoupledSystem::CoupledSystem(const CoupledProblem& problem, const Numbering& numbering, const SurfaceUnknowns& unknowns,
                             const Statics& statics, const std::vector<FilmVertex>& film)
    : problem_(problem),
      unknowns_(unknowns),
      scene_(unknowns.scene()),
      rho_(problem.setup.liquid.density),
      dx_(problem.grid.spacing()),
      tau_(problem.weights.tau),
      system_(numbering),
      pressures_(problem.grid, problem.coupling.nodes, numbering.first(pressure_block)) {
  for (const Node& node : problem.coupling.nodes) {
    system_.guess(pressures_(node), tau_ * problem.guess[node]);
  }
  if (problem.strain == nullptr) {
    add_projection();
  } else {
    add_momentum_and_continuity();
  }
  statics.add_to(system_, tau_);
  add_film(film);
  add_fluxes(film);
  add_bodies();
  NodeField yield = precondition_surface(film);
  if (problem.strain != nullptr) precondition_viscosity(std::move(yield));
}

double CoupledSystem::aperture(const Link& link) const { return link.volume * square(dx_); }

void CoupledSystem::add_projection() {
  for (std::size_t l = 0; l < problem_.coupling.links.size(); ++l) {
    const Link& link = problem_.coupling.links[l];
    const Unknown lower = pressures_(link.lower);
    const Unknown upper = pressures_(link.upper);
    const double conductance = aperture(link) / (rho_ * dx_);
    system_.add(lower, lower, conductance);
    system_.add(upper, upper, conductance);
    system_.add_pair(lower, upper, -conductance);
    system_.add_to_right_side(lower, -aperture(link) * problem_.velocities[l]);
    system_.add_to_right_side(upper, aperture(link) * problem_.velocities[l]);
  }
  for (const Inflow& inflow : problem_.inflows) system_.add_to_right_side(pressures_(inflow.node), inflow.rate);
}

void CoupledSystem::add_momentum_and_continuity() {
  const Grid& grid = problem_.grid;
  FaceField<Unknown> faces = grid.face_field(no_unknown);
  std::array<Unknown, 3> next;
  for (int axis = 0; axis < 3; ++axis) next[axis] = system_.numbering().first(velocity_block + axis);
  for (std::size_t l = 0; l < problem_.coupling.links.size(); ++l) {
    const Link& link = problem_.coupling.links[l];
    const Unknown velocity = velocities_.emplace_back(next[link.axis]++);
    if (std::ssize(velocities_) <= problem_.coupling.main_links) faces[link.face] = velocity;
    const Unknown lower = pressures_(link.lower);
    const Unknown upper = pressures_(link.upper);
    const double mass = rho_ * dx_ * aperture(link);
    system_.add(velocity, velocity, -mass);
    system_.add_to_right_side(velocity, -mass * problem_.velocities[l]);
    system_.guess(velocity, problem_.velocities[l]);
    system_.add_pair(velocity, lower, aperture(link));
    system_.add_pair(velocity, upper, -aperture(link));
    const double conductance = aperture(link) / (rho_ * dx_);
    for (const Unknown row : {lower, upper}) {
      for (const Unknown column : {lower, upper}) {
        system_.add_to_preconditioner(row, column, row == column ? conductance : -conductance);
      }
    }
  }
  grid.fill_halo(faces);
  add_viscosity(system_, *problem_.strain, faces, unknowns_, tau_);
  for (const Strain::Tie& tie : problem_.strain->ties()) {
    Terms slip;
    slip.push_back({velocities_[tie.link], 1.0});
    slip.push_back({velocities_[tie.main_link], -1.0});
    add_resistance(system_, slip, slip, tau_ * tie.friction);
  }
  for (const Strain::Swirl& swirl : problem_.strain->swirls()) {
    for (int c = 0; c < 4; ++c) {
      for (const Strain::Term& term : swirl.vorticity) {
        system_.add_pair(pressures_(swirl.corners[c]), faces[term.face], -Strain::Swirl::sign[c] * term.weight);
      }
    }
  }
}

void CoupledSystem::add_film(const std::vector<FilmVertex>& film) {
  for (const int v : scene_.surface.owned_vertices()) {
    if (film[v].mass == 0.0) continue;
    const Terms rise = unknowns_.along(v, unknowns_.freedom(v).free_area.normalized());
    add_resistance(system_, rise, rise, film[v].mass);
    add_force(system_, rise, film[v].momentum);
  }
}

void CoupledSystem::add_fluxes(const std::vector<FilmVertex>& film) {
  // Many vertices of a body share each node, so their fluxes are summed first.
  std::vector<std::unordered_map<Unknown, Vec6>> body_fluxes(scene_.bodies.size());
  for (const int v : scene_.surface.owned_vertices()) {
    const Freedom& freedom = unknowns_.freedom(v);
    const int b = freedom.contact.body();
    const Vec3 carried = film[v].expected - unknowns_.own_drift(v) * freedom.direction;

    for (const Flux& flux : problem_.coupling.fluxes[v]) {
      const Unknown pressure = pressures_(flux.node);
      if (pressure == no_unknown) continue;
      for (const Term& own : flux.wet ? Terms() : unknowns_.speed(v, flux.area.dot(freedom.direction))) {
        system_.add_pair(pressure, own.unknown, own.weight);
      }
      if (b >= 0) body_fluxes[b].try_emplace(pressure, Vec6::Zero()).first->second += unknowns_.wrench(v, flux.area);
      system_.add_to_right_side(pressure, -flux.area.dot(flux.wet ? carried : film[v].expected));
    }
  }
  for (const BodyFlux& part : problem_.coupling.body_fluxes) {
    const RigidBody& body = scene_.bodies[part.body];
    const Vec6 flux = body.outline_wrench(part.flux.area, part.point);
    body_fluxes[part.body].try_emplace(pressures_(part.flux.node), Vec6::Zero()).first->second += flux;
    system_.add_to_right_side(pressures_(part.flux.node), -flux.dot(body.drift));
  }
  for (int b = 0; b < static_cast<int>(body_fluxes.size()); ++b) {
    for (const auto& [pressure, flux] : body_fluxes[b]) {
      for (const Term& term : unknowns_.of_body(b, flux)) system_.add_pair(pressure, term.unknown, term.weight);
    }
  }
}

// The preconditioner gives the membrane the inertia W of a layer of liquid lambda = (tau^2 sigma / rho)^(1/3) thick,
// the length at which inertia and tension balance. A thick liquid drags a deeper layer along. But W is never more than
// the resistance that tension itself gives the finest ripples, which move no liquid.
// The pressure then sees a surface that yields like that layer: (B T) W^-1 (B T)^T.
NodeField CoupledSystem::precondition_surface(const std::vector<FilmVertex>& film) {
  const double capillary = square(tau_) * problem_.setup.liquid.surface_tension(problem_.time) / rho_;
  const double viscous = problem_.strain != nullptr ? std::sqrt(tau_ * problem_.setup.liquid.viscosity / rho_) : 0.0;
  const double layer = std::min(std::cbrt(capillary) + 10.0 * viscous, 10.0 * capillary / square(dx_));
  // Under a deep layer that term is small, and its row sums serve as well. Under a thin one it is nearly a constraint.
  const bool lumped = layer + problem_.setup.membrane.thickness > dx_ / 3.0;
  NodeField yield = problem_.coupling.node_field(problem_.grid.cell_field());
  std::vector<Term> outflows;
  for (const int v : scene_.surface.owned_vertices()) {
    const Freedom& freedom = unknowns_.freedom(v);
    if (!freedom.has_speed()) continue;
    const double edge = scene_.surface.mesh().vertices[v].edge_length;
    const double area = std::max(freedom.free_area.norm(), 0.01 * square(edge));
    const double cosine = std::max(std::abs(freedom.free_area.dot(freedom.direction)) / area, 0.1);
    const double mass = (rho_ * layer * area + film[v].mass) * square(cosine);
    const Unknown own = unknowns_.speed(v)[0].unknown;
    system_.add_to_preconditioner(own, own, rho_ * layer * area * square(cosine));

    outflows.clear();
    for (const Flux& flux : problem_.coupling.fluxes[v]) {
      const Term outflow{pressures_(flux.node), flux.area.dot(freedom.direction)};
      if (outflow.unknown == no_unknown || flux.wet) continue;
      yield[flux.node] += square(outflow.weight) / mass;
      const double share = std::abs(outflow.weight) / (area * cosine);
      if (lumped) system_.add_to_preconditioner(outflow.unknown, outflow.unknown, share * square(area * cosine) / mass);
      if (!lumped && share > 0.02) outflows.push_back(outflow);
    }
    add_to_preconditioner(system_, outflows, 1.0 / mass);
  }
  return yield;
}

// In a thick liquid the pressure's Schur complement is L only at long wavelengths. At short ones it is about its own
// diagonal, and the two inverses are added (Cahouet and Chabard 1988). `yield` holds the surface's part of that
// diagonal.
void CoupledSystem::precondition_viscosity(NodeField yield) {
  FaceField<> friction = problem_.strain->diagonal().faces;
  problem_.grid.fill_halo(friction);
  const auto resistance = [&](int face) {
    return rho_ * cube(dx_) * problem_.coupling.volumes.face[face] + tau_ * friction[face];
  };
  for (const Strain::Swirl& swirl : problem_.strain->swirls()) {
    double through = 0.0;
    for (const Strain::Term& term : swirl.vorticity) through += square(term.weight) / resistance(term.face);
    for (const Node& corner : swirl.corners) yield[corner] += through;
  }
  std::vector<double> resistances;
  for (const Link& link : problem_.coupling.links) {
    const bool is_main = std::ssize(resistances) < problem_.coupling.main_links;
    resistances.push_back(is_main ? resistance(link.face) : rho_ * cube(dx_) * link.volume);
  }
  for (const Strain::Tie& tie : problem_.strain->ties()) resistances[tie.link] += tau_ * tie.friction;
  for (std::size_t l = 0; l < resistances.size(); ++l) {
    const Link& link = problem_.coupling.links[l];
    const double through = square(aperture(link)) / resistances[l];
    yield[link.lower] += through;
    yield[link.upper] += through;
  }
  for (CellField<>& part : yield.parts) problem_.grid.collect_halo(part);
  for (const Node& node : problem_.coupling.nodes) system_.add_to_inverse(pressures_(node), 0.4 / yield[node]);
}

void CoupledSystem::add_bodies() {
  if (!system_.numbering().ranks().is_root()) return;
  std::vector<Vec6> impulses;  // likely ones, with the last step's force of the liquid
  std::vector<Vec6> slid;
  Outlook outlook;
  for (int b = 0; b < std::ssize(scene_.bodies); ++b) {
    const RigidBody& body = scene_.bodies[b];
    const Mat6 inertia = body.inertia();
    add_resistance(system_, unknowns_, b, b, inertia);
    add_force(system_, unknowns_.of_body(b, problem_.momenta[b] - inertia * body.drift), 1.0);

    const double added_mass = body.liquid_force.isZero(0.0) ? 0.0 : 0.5 * rho_ * body.shape->mass_properties().volume;
    for (int k = 0; k < 6; ++k) {
      const Terms motion = unknowns_.of_body(b, Vec6::Unit(k));
      add_to_preconditioner(system_, motion, added_mass / body.mass * inertia(k, k));
    }
    const Vec6 force = body.liquid_force + applied_force(problem_.setup, b, problem_.time);
    impulses.emplace_back(problem_.momenta[b] - inertia * body.drift + tau_ * force);
    slid.emplace_back(tau_ * body.drift);
    outlook.resistances.push_back(unknowns_.linkages().mass(b) + added_mass);
  }
  outlook.displacements = unknowns_.linkages().response(impulses);
  for (Vec6& displacement : outlook.displacements) displacement *= tau_;
  outlook.collisions =
      limit_displacements(scene_.bodies, Enclosure(problem_.setup.domain), outlook.displacements, slid);
  add_contacts(system_, unknowns_, outlook, tau_);
}

CoupledAnswer CoupledSystem::solve(double tolerance, Timers& timers) && {
  using Kind = BlockMethod::Kind;
  constexpr int membrane = SurfaceUnknowns::surface_block;
  constexpr int body = SurfaceUnknowns::body_block;
  constexpr int u = velocity_block;
  const SolverSettings settings{"",
                                {{"pressure", Kind::volume_multigrid, 1.0},
                                 {"membrane", Kind::surface_multigrid, -1.0},
                                 {"body", Kind::direct, -1.0},
                                 {"velocity", Kind::volume_multigrid, -1.0},
                                 {"velocity", Kind::volume_multigrid, -1.0},
                                 {"velocity", Kind::volume_multigrid, -1.0}},
                                {membrane, body, pressure_block, u, u + 1, u + 2, membrane, body},
                                tolerance};

  const Numbering numbering = system_.numbering();
  const Solution solution = std::move(system_).solve(settings, timers);

  CoupledAnswer answer{problem_.coupling.node_field(problem_.grid.cell_field()), problem_.velocities,
                       std::vector<double>(scene_.surface.mesh().vertices.size()), unknowns_.body_motions(solution),
                       solution.iterations};
  for (const Node& node : problem_.coupling.nodes) {
    answer.pressure[node] = solution.values[pressures_(node) - numbering.first()] / tau_;
  }
  for (CellField<>& part : answer.pressure.parts) problem_.grid.fill_halo(part);
  for (std::size_t l = 0; l < answer.velocities.size(); ++l) {
    const Link& link = problem_.coupling.links[l];
    if (problem_.strain != nullptr) {
      answer.velocities[l] = solution.values[velocities_[l] - numbering.first()];
    } else {
      answer.velocities[l] -= tau_ * (answer.pressure[link.upper] - answer.pressure[link.lower]) / (rho_ * dx_);
    }
  }
  for (const int v : scene_.surface.owned_vertices()) answer.speeds[v] = unknowns_.solved_speed(v, solution);
  return answer;
}

}  // namespace meniscus
