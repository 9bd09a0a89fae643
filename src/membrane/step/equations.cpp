#include "membrane/step/stages.hpp"

#include "membrane/state.hpp"

namespace meniscus::membrane {
namespace {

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

Coupling cut(const Step& step, const Surface& surface) {
  const auto clipping = step.timers.time("clip");
  require_headroom(step.grid, surface);
  return couple(step.grid, surface, step.setup);
}

Equations::Equations(const Step& of, const Scene& predicted, const Flow& earlier, const Coupling& cells,
                     const std::vector<Mouth>& open, const Arrivals& advected, const std::vector<Vec3>& steering)
    : step(of),
      flow(earlier),
      coupling(cells),
      mouths(open),
      arrivals(advected),
      last_pressure(pressure_at_nodes(step.grid, flow, coupling)),
      kinematics(step.setup, predicted, CoupledSystem::count_unknowns(step, coupling, predicted)),
      inertias(find_inertia(step, kinematics, arrivals.expected)),
      forces({step.setup, predicted, step.loads}, kinematics,
             {coupling.pushes(predicted.surface, last_pressure), steering, step.weights.dt}) {}

Vec6 Equations::coasting(int body) const {
  const RigidBody& rigid = kinematics.scene.bodies[body];
  return shifted(step.weights.inertial(rigid.momentum, rigid.earlier_momentum),
                 -kinematics.unknowns.linkages().to_centre(body));
}

}  // namespace meniscus::membrane
