#include "membrane/loads.hpp"

namespace meniscus::membrane {
namespace {

/// `value(table)` gives each component.
template <class Value>
std::vector<Vec6> body_forces(const Case& setup, Value value) {
  std::vector<Vec6> forces;
  for (const Body& body : setup.bodies) {
    forces.push_back(stacked({value(body.force[0]), value(body.force[1]), value(body.force[2])}, Vec3::Zero()));
  }
  return forces;
}

}  // namespace

Loads loads_at(const Case& setup, double time) {
  Loads loads{setup.liquid.surface_tension(time),
              setup.gravity(0.0),
              {},
              body_forces(setup, [&](const TimeTable& table) { return table(time); })};
  for (int number = 0; number < SolidId::sides + std::ssize(setup.bodies); ++number) {
    const Wetting& wetting = setup.wetting(SolidId::from_number(number));
    const double advancing = wetting.contact_angle(time);
    loads.angles.push_back({advancing, wetting.receding_angle ? (*wetting.receding_angle)(time) : advancing});
  }
  return loads;
}

// A step changes a momentum by `before` times its last change, plus tau F.
std::vector<Vec6> forces_during(const Case& setup, double time, const StepWeights& weights) {
  return body_forces(setup, [&](const TimeTable& table) {
    if (table.is_constant()) return table(time);
    const double earlier_impulse = table.integral(time - weights.earlier_dt, time);
    return (table.integral(time, time + weights.dt) - weights.before * earlier_impulse) / weights.tau;
  });
}

}  // namespace meniscus::membrane
