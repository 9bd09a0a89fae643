#include "coupled_system.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "contacts.hpp"
#include "viscosity.hpp"

namespace meniscus {
static double knob(const char* name, double value) { const char* s = std::getenv(name); return s ? std::atof(s) : value; }

Numbering CoupledSystem::number(const Scene& scene, const std::vector<Freedom>& freedoms, const Coupling& coupling,
                                bool with_velocities) {
  const std::array<int, 2> counts = SurfaceUnknowns::counts(scene, freedoms);
  return {scene.surface.ranks(),
          {static_cast<int>(coupling.nodes.size()), counts[0], counts[1],
           with_velocities ? static_cast<int>(coupling.links.size()) : 0}};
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
  for (const Node& node : problem.coupling.nodes) system_.guess(pressures_(node), tau_ * problem.guess.pressure[node.cell]);
  if (problem.strain == nullptr) {
    add_projection();
  } else {
    add_momentum_and_continuity();
  }
  statics.add_to(system_, tau_);
  add_film(film);
  add_fluxes(film);
  add_bodies();
}

double CoupledSystem::aperture(const Link& link) const { return problem_.coupling.volumes.face[link.face] * square(dx_); }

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
}

// The pressure's Schur complement is L at long wavelengths and a volume over tau mu at short ones, so the two
// inverses are added (Cahouet and Chabard 1988).
void CoupledSystem::add_momentum_and_continuity() {
  const Grid& grid = problem_.grid;
  FaceField<Unknown> faces = grid.face_field(no_unknown);
  Unknown next = system_.numbering().first(velocity_block);
  for (std::size_t l = 0; l < problem_.coupling.links.size(); ++l) {
    const Link& link = problem_.coupling.links[l];
    const Unknown velocity = faces[link.face] = next++;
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
      for (const Unknown column : {lower, upper}) system_.add_to_preconditioner(row, column, row == column ? conductance : -conductance);
    }
  }
  grid.fill_halo(faces);
  add_viscosity(system_, *problem_.strain, faces, unknowns_, tau_);
  for (const Node& node : problem_.coupling.nodes) {
    const double volume = std::max(problem_.coupling.volumes.cell[node.cell], 1e-9) * cube(dx_);
    system_.add_to_inverse(pressures_(node), knob("CC", 2.0) * tau_ * problem_.setup.liquid.viscosity / volume);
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

// The preconditioner gives the membrane the inertia of a layer of liquid lambda = (tau^2 sigma / rho)^(1/3) thick, the
// length at which inertia and tension balance. The pressure then sees a surface that yields like that layer.
void CoupledSystem::add_fluxes(const std::vector<FilmVertex>& film) {
  static const double kW = knob("KW", 1.0), kP = knob("KP", 1.0), kFull = knob("KFULL", 0.0), kMin = knob("KMIN", 10.0), kFloor = knob("KFLOOR", 0.0);
  const double capillary = square(tau_) * problem_.sigma / rho_;
  const double viscous = problem_.strain != nullptr ? std::sqrt(tau_ * problem_.setup.liquid.viscosity / rho_) : 0.0;
  const double layer = std::min(std::cbrt(capillary), kMin * capillary / square(dx_)) + knob("KV", 2.0) * viscous;
  std::vector<Term> yielding;
  for (const int v : scene_.surface.owned_vertices()) {
    const Freedom& freedom = unknowns_.freedom(v);
    yielding.clear();
    for (const Flux& flux : problem_.coupling.fluxes[v]) {
      const Unknown pressure = pressures_(flux.node);
      if (pressure == no_unknown) continue;
      for (const Term& term : unknowns_.along(v, flux.area)) system_.add_pair(pressure, term.unknown, term.weight);
      system_.add_to_right_side(pressure, -flux.area.dot(film[v].expected));
      yielding.push_back({pressure, flux.area.dot(freedom.direction)});
    }
    if (!freedom.has_speed()) continue;
    const double area = freedom.free_area.norm();
    const double cosine = std::max(std::abs(freedom.free_area.dot(freedom.direction)) / area, 0.1);
    const Unknown own = unknowns_.speed(v)[0].unknown;
    system_.add_to_preconditioner(own, own, kW * rho_ * layer * area * square(cosine));
    const double mass = (rho_ * layer * area + film[v].mass) * square(cosine);
    if (kFull > 0.0) {
      for (const Term& a : yielding)
        for (const Term& b : yielding) system_.add_to_preconditioner(a.unknown, b.unknown, kFull * a.weight * b.weight / mass);
    } else {
      for (const Term& a : yielding) system_.add_to_preconditioner(a.unknown, a.unknown, kP * std::abs(a.weight) * area * cosine / (mass + kFloor * rho_ * dx_ * area * square(cosine)));
    }
  }
}

void CoupledSystem::add_bodies() {
  if (!system_.numbering().ranks().is_root()) return;
  std::vector<Vec6> expected;
  std::vector<double> masses;
  for (int b = 0; b < static_cast<int>(scene_.bodies.size()); ++b) {
    const RigidBody& body = scene_.bodies[b];
    const Mat6 inertia = body.inertia();
    add_resistance(system_, unknowns_, b, inertia);
    add_force(system_, unknowns_.of_body(b, problem_.momenta[b] - inertia * body.drift), 1.0);

    const double added_mass = 0.5 * rho_ * body.shape->mass_properties().volume;
    for (const Term& term : unknowns_.of_body(b, added_mass / body.mass * inertia.diagonal())) {
      system_.add_to_preconditioner(term.unknown, term.unknown, term.weight);
    }
    const Vec6 force = body.liquid_force + stacked(body.mass * problem_.setup.gravity, Vec3::Zero());
    const Vec6 velocity = body.velocity + problem_.weights.dt * body.mobility() * force;
    expected.emplace_back(tau_ * (velocity - body.drift));
    masses.push_back(body.mass + added_mass);
  }
  add_contacts(system_, unknowns_, problem_.setup.domain.bounds(), expected, tau_, masses);
}

CoupledAnswer CoupledSystem::solve(double tolerance, Timers& timers) && {
  using Kind = BlockMethod::Kind;
  constexpr int membrane = SurfaceUnknowns::surface_block;
  constexpr int body = SurfaceUnknowns::body_block;
  SolverSettings settings{"",
                                {{"pressure", Kind::volume_multigrid, 1.0},
                                 {"membrane", Kind::surface_multigrid, -1.0},
                                 {"body", Kind::direct, -1.0},
                                 {"velocity", Kind::volume_multigrid, -1.0}},
                                {velocity_block, membrane, body, pressure_block, velocity_block, membrane, body},
                                tolerance};
  if (knob("SWEEP", 0) == 1) settings.sweep = {velocity_block, membrane, body, pressure_block};
  if (knob("SWEEP", 0) == 2) settings.sweep = {pressure_block, velocity_block, membrane, body};
  const Numbering numbering = system_.numbering();
  const Solution solution = std::move(system_).solve(settings, timers);

  CoupledAnswer answer{problem_.grid.cell_field(), problem_.velocities, std::vector<double>(scene_.surface.mesh().vertices.size()),
                       unknowns_.body_motions(solution), solution.iterations};
  for (const Node& node : problem_.coupling.nodes) {
    answer.pressure[node.cell] = solution.values[pressures_(node) - numbering.first()] / tau_;
  }
  problem_.grid.fill_halo(answer.pressure);
  for (std::size_t l = 0; l < answer.velocities.size(); ++l) {
    const Link& link = problem_.coupling.links[l];
    if (problem_.strain != nullptr) {
      answer.velocities[l] = solution.values[numbering.first(velocity_block) - numbering.first() + l];
    } else {
      answer.velocities[l] -= tau_ * (answer.pressure[link.upper.cell] - answer.pressure[link.lower.cell]) / (rho_ * dx_);
    }
  }
  for (const int v : scene_.surface.owned_vertices()) answer.speeds[v] = unknowns_.speed(v, solution);
  return answer;
}

}  // namespace meniscus
