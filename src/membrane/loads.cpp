#include "membrane/loads.hpp"

namespace meniscus::membrane {
namespace {

/// `value(table)` gives each component.
template <class Value>
std::vector<Vec6> body_forces(const Case& setup, Value value) {
  std::vector<Vec6> forces;
  forces.reserve(setup.bodies.size());
  for (const Body& body : setup.bodies) {
    forces.emplace_back(body.share() * stacked(body.force.each(value), body.torque.each(value)));
  }
  return forces;
}

}  // namespace

Loads loads_at(const Case& setup, double time) {
  Loads loads{setup.liquid.surface_tension(time),
              setup.gravity(time),
              {},
              body_forces(setup, [&](const TimeTable& table) { return table(time); })};
  loads.ambient = setup.air.pressure(time);
  for (int number = 0; number < SolidId::sides + std::ssize(setup.bodies); ++number) {
    const Wetting& wetting = setup.wetting(SolidId::from_number(number));
    const double advancing = wetting.contact_angle(time);
    loads.angles.push_back({advancing, wetting.receding_angle ? (*wetting.receding_angle)(time) : advancing});
  }
  for (const Body& body : setup.bodies) {
    const std::optional<Spring>& spring = body.spring;
    loads.mounts.push_back(
        spring ? Mount{spring->anchor(time), body.share() * spring->stiffness, body.share() * spring->damping}
               : Mount());
  }
  return loads;
}

void fit_to_step(Loads& loads, const Case& setup, double end, const StepWeights& weights) {
  loads.forces = body_forces(setup, [&](const TimeTable& table) { return weights.rate_of(table, end); });
  for (std::size_t b = 0; b < setup.bodies.size(); ++b) {
    const std::optional<Spring>& spring = setup.bodies[b].spring;
    if (!spring) continue;
    const double start = end - weights.dt;
    const Vec3 inertial = weights.inertial(spring->anchor(start), spring->anchor(start - weights.earlier_dt));
    loads.mounts[b].velocity = (spring->anchor(end) - inertial) / weights.tau;
  }
}

}  // namespace meniscus::membrane
