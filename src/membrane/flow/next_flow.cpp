#include "membrane/step/stages.hpp"

#include <algorithm>

#include "meniscus/grid/extension.hpp"

namespace meniscus::membrane {
namespace {

std::vector<OneSidedValue> one_sided_values(const Equations& equations, const Answer& answer) {
  const Grid& grid = equations.step.grid;
  std::vector<OneSidedValue> values;
  for (const auto& [l, side] : equations.coupling.sided_links) {
    const Link& link = equations.coupling.links[l];
    values.push_back({grid.cell(link.lower.cell), link.axis, side, answer.velocities[l], equations.arrivals.latest[l]});
  }
  for (const auto& [node, side] : equations.coupling.sided_nodes) {
    values.push_back({grid.cell(node.cell), OneSidedValue::pressure, side, answer.pressure[node], 0.0});
  }
  return values;
}

}  // namespace

Flow extend_flow(const Equations& equations, const Answer& answer, double time_scale) {
  // A sliver's velocity has almost no mass behind it, and so says little about the liquid's.
  constexpr double trusted = 1e-2;
  // A shear that the step does not resolve would feed on its own extrapolation, where the flow comes from the air.
  constexpr double steepest_shear = 0.15;  // in a time scale
  const auto extending = equations.step.timers.time("extend");
  const Grid& grid = equations.step.grid;
  const Coupling& coupling = equations.coupling;
  Flow flow(grid);
  flow.pressure = answer.pressure.parts.front();
  if (coupling.most_parts > 1) flow.one_sided = OneSidedValues(grid, one_sided_values(equations, answer));
  const double density = equations.step.setup.liquid.density;
  for (int l = 0; l < coupling.main_links; ++l) {
    const Link& link = coupling.links[l];
    if (coupling.volumes.face[link.face] <= trusted) continue;
    flow.velocity[link.face] = answer.velocities[l];
    flow.earlier_velocity[link.face] = equations.arrivals.latest[l];
    flow.acceleration[link.face] =
        (answer.pressure[link.lower] - answer.pressure[link.upper]) / (density * link.length);
  }
  using Faces = Extension<3>;
  Faces(grid, coupling.volumes.face, trusted)
      .fill_rings(steepest_shear / time_scale, Faces::Job{flow.velocity, Faces::Order::linear},
                  Faces::Job{flow.earlier_velocity, Faces::Order::linear},
                  Faces::Job{flow.acceleration, Faces::Order::constant});
  Extension<1>(grid, coupling.volumes.cell, 1e-6).apply(flow.pressure, Extension<1>::Order::constant);
  return flow;
}

}  // namespace meniscus::membrane
