#include "step_control.hpp"

#include <algorithm>
#include <cmath>

#include "tension.hpp"

namespace meniscus::sph {
namespace {

constexpr double courant_number = 0.4;
/// nu dt / dx^2. Pressure and viscosity are solved in turn, so the pressure lags by about this many steps.
constexpr double greatest_diffusion = 10.0;

/// The pressure over the density, in m^2/s^2, with which a free body's weight and force can press on the liquid.
double head_of(const Body& body, const Case& setup) {
  Vec3 force = body.mass * setup.gravity(0.0).cwiseAbs();
  for (int axis = 0; axis < 3; ++axis) {
    force[axis] = body.locked[axis] ? 0.0 : force[axis] + body.force[axis].bound();
  }
  const double footprint = 0.25 * body.shape->mass_properties().area;
  const double unopposed = force.norm() / body.mass * setup.domain.spacing;  // in the air
  return std::max(force.norm() / (footprint * setup.liquid.density), unopposed);
}

}  // namespace

double top_speed(double of_liquid, const std::vector<RigidBody>& bodies) {
  double speed = of_liquid;
  for (const RigidBody& body : bodies) speed = std::max(speed, body.reach_of(body.velocity));
  return speed;
}

double stable_step(const Case& setup, double speed, double head) {
  const double dx = setup.domain.spacing;
  double body_head = 0.0;
  for (const Body& body : setup.bodies) body_head = std::max(body_head, head_of(body, setup));
  const double by_speed = courant_number * dx / speed;
  const double by_pressure = 0.5 * dx / std::sqrt(head + body_head);  // at twice this, a resting column boils
  const double by_viscosity = greatest_diffusion * square(dx) * setup.liquid.density / setup.liquid.viscosity;
  const bool is_physical = setup.sph.tension == SphSettings::Tension::physical;
  const double sigma = is_physical ? setup.liquid.surface_tension.largest() : akinci_stiffness(setup);
  const double by_tension = 0.8 * std::sqrt(setup.liquid.density * cube(dx) / (2.0 * pi * sigma));
  const double step = std::min({by_speed, by_pressure, by_viscosity, by_tension});
  if (std::isfinite(step)) return step;
  return setup.time.end > 0.0 ? setup.time.end : 1.0;
}

double greatest_relief(const Case& setup, const Survey& liquid, const std::vector<RigidBody>& bodies, double dt) {
  constexpr double in_a_usual_step = 0.02;
  const double mass = setup.liquid.density * liquid.volume;
  const double typical_speed = mass > 0.0 ? std::sqrt(2.0 * liquid.kinetic_energy / mass) : 0.0;
  const double usual_step = stable_step(setup, top_speed(typical_speed, bodies), liquid.head);
  // The solver's own error must not outgrow it.
  return std::max(in_a_usual_step * dt / usual_step, 10.0 * setup.sph.density_tolerance);
}

}  // namespace meniscus::sph
