#include "membrane/step/corrector.hpp"

#include <algorithm>
#include <cmath>

#include "membrane/flow/viscosity.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/grid/extension.hpp"

namespace meniscus::membrane {
namespace {

/// Throws StepError where the surface has folded through itself by more than a repair can follow. Collective.
Coupling couple_untangled(const Grid& grid, const Surface& surface, const Domain& domain, Timers& timers) {
  constexpr double worst_misfit = 0.75;
  const auto clipping = timers.time("clip");
  Coupling coupling = couple(grid, surface, domain);
  std::optional<std::string> finding;
  if (!(coupling.volumes.misfit < worst_misfit)) {
    const Vec3 place = grid.lattice().point(to_vector(coupling.volumes.misfit_cell));
    finding = "the surface crosses itself near " + place_text(place);
  }
  if (const auto first = grid.ranks().first_finding(finding)) throw StepError(*first);
  return coupling;
}

/// With its halo. Collective.
NodeField pressure_at_nodes(const Grid& grid, const Flow& flow, const Coupling& coupling) {
  NodeField pressure = coupling.node_field(flow.pressure);
  if (coupling.most_parts == 1) return pressure;
  for (const auto& [node, side] : coupling.sided_nodes) {
    const std::optional<OneSidedValue> value = flow.one_sided.find(grid.cell(node.cell), OneSidedValue::pressure, side);
    if (value) pressure[node] = value->latest;
  }
  for (CellField<>& part : pressure.parts) grid.fill_halo(part);
  return pressure;
}

}  // namespace

FlowSummary summarise(const Grid& grid, const Coupling& coupling, const std::vector<double>& velocities,
                      const FaceField<>& velocity, double density) {
  double energy = 0.0;
  for (std::size_t l = 0; l < velocities.size(); ++l) energy += coupling.links[l].volume * square(velocities[l]);
  double fastest = 0.0;
  for (const Node& node : coupling.nodes) {
    if (coupling.volumes.cell[node.cell] < 0.25) continue;  // its centre is well outside the liquid
    fastest = std::max(fastest, at_centre(grid, velocity, node.cell).squaredNorm());
  }
  return {0.5 * density * cube(grid.spacing()) * grid.ranks().sum(energy), std::sqrt(grid.ranks().max(fastest))};
}

Corrector::Corrector(const Case& setup, const Grid& grid, const Scene& predicted, const Flow& flow,
                     const StepWeights& weights, double time, Timers& timers)
    : setup_(setup),
      grid_(grid),
      scene_(predicted),
      flow_(flow),
      weights_(weights),
      timers_(timers),
      time_(time),
      sigma_(setup.liquid.surface_tension(time)),
      monolithic_(setup.liquid.viscosity * weights.tau > 0.5 * setup.liquid.density * square(grid.spacing())),
      coupling_(couple_untangled(grid, predicted.surface, setup.domain, timers)),
      last_pressure_(pressure_at_nodes(grid, flow, coupling_)),
      pieces_(measure_pieces(predicted.surface, predicted.volumes.size())),
      solids_(setup, predicted.bodies),
      freedoms_(find_freedoms(predicted, solids_)),
      numbering_(CoupledSystem::number(predicted, freedoms_, coupling_, monolithic_)),
      unknowns_(predicted, freedoms_, numbering_),
      conservative_(unknowns_, solids_, pieces_, coupling_.pushes(last_pressure_), setup, time, weights.dt),
      viscous_forces_(predicted.bodies.size(), Vec6::Zero()) {
  const double cell_mass = setup.liquid.density * cube(grid.spacing());
  masses_.reserve(coupling_.links.size());
  for (const Link& link : coupling_.links) masses_.push_back(cell_mass * link.volume);
}

void Corrector::solve(double tolerance) {
  {
    const auto advecting = timers_.time("advect");
    arrivals_ = advect(grid_, flow_, weights_, coupling_, scene_.surface);
  }
  inertias_ = find_inertia(unknowns_, pieces_, arrivals_.expected, setup_, sigma_, weights_);
  std::vector<double> velocities(coupling_.links.size());
  for (std::size_t l = 0; l < velocities.size(); ++l) {
    velocities[l] = weights_.inertial(arrivals_.latest[l], arrivals_.earlier[l]);
  }
  std::vector<Vec6> momenta;
  for (int b = 0; b < std::ssize(scene_.bodies); ++b) momenta.push_back(coasting(b));
  std::vector<Inflow> inflows;
  if (setup_.liquid.viscosity > 0.0) {
    const auto diffusing = timers_.time("viscosity");
    strain_.emplace(grid_, coupling_, solids_, scene_.bodies, setup_);
    if (!monolithic_) inflows = diffuse_first(velocities, momenta);
  }

  const auto assembling = timers_.time("assemble");
  const Strain* strain = monolithic_ ? &*strain_ : nullptr;
  const CoupledProblem problem{setup_,     grid_,   coupling_, weights_,       time_,
                               velocities, momenta, inflows,   last_pressure_, strain};
  // A viscous liquid's residual is mostly friction, which would hide an error in the motions that meet none.
  if (monolithic_) tolerance *= 0.1;
  try {
    answer_ = CoupledSystem(problem, numbering_, unknowns_, conservative_, inertias_).solve(tolerance, timers_);
  } catch (const StepError& error) {
    if (pieces_.empty()) throw;
    throw StepError(error.what() + (", with the surface moving fastest near " + fastest_place(scene_.surface)));
  }
  if (monolithic_) {
    Motion motion{grid_.face_field(), answer_.body_motions};
    for (int l = 0; l < coupling_.main_links; ++l) motion.faces[coupling_.links[l].face] = answer_.velocities[l];
    for (std::size_t b = 0; b < momenta.size(); ++b) motion.bodies[b] += scene_.bodies[b].mean_velocity;
    measure_friction(motion);
  }
  update_bodies();
}

// Viscosity acts on the motion that the last step's other forces would give; the coupled solve then finds those forces
// anew. Splitting the two without that estimate is wrong at first order.
std::vector<Inflow> Corrector::diffuse_first(std::vector<double>& velocities, std::vector<Vec6>& momenta) {
  const auto links = std::span(coupling_.links).first(coupling_.main_links);
  const double tau = weights_.tau;
  Motion motion{grid_.face_field(), {}};
  for (std::size_t l = 0; l < links.size(); ++l) {
    motion.faces[links[l].face] = velocities[l] + tau * flow_.acceleration[links[l].face];
  }
  std::vector<Vec6> impulses;
  for (std::size_t b = 0; b < momenta.size(); ++b) {
    const RigidBody& body = scene_.bodies[b];
    impulses.emplace_back(momenta[b] + tau * body.inviscid_force - body.inertia() * body.mean_velocity);
  }
  motion.bodies = unknowns_.linkages().response(impulses);
  for (std::size_t b = 0; b < momenta.size(); ++b) motion.bodies[b] += scene_.bodies[b].mean_velocity;
  diffuse(motion, *strain_, grid_, links, masses_, scene_.bodies, tau);
  measure_friction(motion);
  for (std::size_t l = 0; l < links.size(); ++l) {
    velocities[l] = motion.faces[links[l].face] - tau * flow_.acceleration[links[l].face];
  }
  for (const Strain::Tie& tie : strain_->ties()) {
    const double shared = 1.0 / (1.0 / masses_[tie.link] + 1.0 / masses_[tie.main_link] + 1.0 / (tau * tie.friction));
    const double impulse = shared * (velocities[tie.main_link] - velocities[tie.link]);
    velocities[tie.link] += impulse / masses_[tie.link];
    velocities[tie.main_link] -= impulse / masses_[tie.main_link];
  }
  for (std::size_t b = 0; b < momenta.size(); ++b) momenta[b] += tau * viscous_forces_[b];
  std::vector<Inflow> inflows;
  inflows.reserve(4 * strain_->swirls().size());
  for (const Strain::Swirl& swirl : strain_->swirls()) {
    double rate = 0.0;
    for (const Strain::Term& term : swirl.vorticity) rate += term.weight * motion.faces[term.face];
    for (int c = 0; c < 4; ++c) inflows.push_back({swirl.corners[c], Strain::Swirl::sign[c] * rate});
  }
  strain_.reset();
  return inflows;
}

void Corrector::measure_friction(Motion& motion) {
  const Friction friction = strain_->measure(motion);
  dissipation_ = friction.power;
  for (std::size_t b = 0; b < viscous_forces_.size(); ++b) viscous_forces_[b] = -friction.bodies[b];
}

Vec3 Corrector::change(int v) const {
  return answer_.speeds[v] * freedoms_[v].direction + unknowns_.carried(v, answer_.body_motions);
}

Vec6 Corrector::coasting(int b) const {
  const RigidBody& body = scene_.bodies[b];
  return shifted(weights_.inertial(body.momentum, body.earlier_momentum), -unknowns_.linkages().to_centre(b));
}

void Corrector::update_bodies() {
  bodies_ = scene_.bodies;
  if (bodies_.empty()) return;
  std::vector<Vec3> corrections(freedoms_.size(), Vec3::Zero());
  for (const int v : scene_.surface.owned_vertices()) corrections[v] = -weights_.tau * change(v);
  scene_.surface.share(corrections);
  std::vector<Vec3> forces = conservative_.elastic_forces(corrections);
  for (const int v : scene_.surface.owned_vertices()) {
    if (freedoms_[v].contact.body() < 0) continue;
    const Vec3 normal = freedoms_[v].free_area.normalized();
    forces[v] += coupling_.push(v, answer_.pressure).whole +
                 (inertias_[v].momentum - inertias_[v].mass * change(v).dot(normal)) / weights_.tau * normal;
  }
  std::vector<Vec6> displacements = answer_.body_motions;
  for (Vec6& displacement : displacements) displacement *= weights_.tau;
  std::vector<Vec6> direct(bodies_.size(), Vec6::Zero());
  for (const BodyFlux& part : coupling_.body_fluxes) {
    direct[part.body] +=
        answer_.pressure[part.flux.node] * bodies_[part.body].outline_wrench(part.flux.area, part.point);
  }
  const std::vector<Vec6> wrenches = conservative_.body_wrenches(displacements, forces, direct);
  for (int b = 0; b < std::ssize(bodies_); ++b) {
    RigidBody& body = bodies_[b];
    body.velocity = body.mean_velocity + answer_.body_motions[b];
    body.mean_velocity += weights_.tau / weights_.dt * answer_.body_motions[b];
    const Vec6 momentum = body.inertia() * body.velocity;
    body.earlier_momentum = std::exchange(body.momentum, shifted(momentum, unknowns_.linkages().to_centre(b)));
    body.liquid_force = wrenches[b] + viscous_forces_[b];
    body.inviscid_force = (momentum - coasting(b)) / weights_.tau - viscous_forces_[b];
  }
}

std::vector<OneSidedValue> Corrector::one_sided_values() const {
  std::vector<OneSidedValue> values;
  for (const auto& [l, side] : coupling_.sided_links) {
    const Link& link = coupling_.links[l];
    values.push_back({grid_.cell(link.lower.cell), link.axis, side, answer_.velocities[l], arrivals_.latest[l]});
  }
  for (const auto& [node, side] : coupling_.sided_nodes) {
    values.push_back({grid_.cell(node.cell), OneSidedValue::pressure, side, answer_.pressure[node], 0.0});
  }
  return values;
}

Flow Corrector::corrected_flow() const {
  // A sliver's velocity has almost no mass behind it, and so says little about the liquid's.
  constexpr double trusted = 1e-2;
  const auto extending = timers_.time("extend");
  Flow flow(grid_);
  flow.pressure = answer_.pressure.parts.front();
  if (coupling_.most_parts > 1) flow.one_sided = OneSidedValues(grid_, one_sided_values());
  const double per_mass = 1.0 / (setup_.liquid.density * grid_.spacing());
  for (int l = 0; l < coupling_.main_links; ++l) {
    const Link& link = coupling_.links[l];
    if (coupling_.volumes.face[link.face] <= trusted) continue;
    flow.velocity[link.face] = answer_.velocities[l];
    flow.earlier_velocity[link.face] = arrivals_.latest[l];
    flow.acceleration[link.face] = per_mass * (answer_.pressure[link.lower] - answer_.pressure[link.upper]);
  }
  const Extension<3> faces(grid_, coupling_.volumes.face, trusted);
  // A shear that the step does not resolve would feed on its own extrapolation, where the flow comes from the air.
  const double steepest = 0.15 * grid_.spacing() / weights_.dt;
  faces.fill_rings(flow.velocity, Extension<3>::Order::linear, steepest);
  faces.fill_rings(flow.earlier_velocity, Extension<3>::Order::linear, steepest);
  faces.fill_rings(flow.acceleration, Extension<3>::Order::constant);
  Extension<1>(grid_, coupling_.volumes.cell, 1e-6).apply(flow.pressure, Extension<1>::Order::constant);
  return flow;
}

}  // namespace meniscus::membrane
