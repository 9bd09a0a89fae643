// What stands in for the Schur complements of the coupled system's blocks.

#include <algorithm>
#include <cmath>

#include "coupled_system.hpp"

namespace meniscus {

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

}  // namespace meniscus
