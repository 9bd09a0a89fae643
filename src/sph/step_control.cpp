#include "step_control.hpp"

#include <algorithm>
#include <cmath>

#include "akinci_coefficients.hpp"
#include "nozzles.hpp"

namespace meniscus::sph {
namespace {

constexpr double courant_number = 0.4;
/// nu dt / dx^2. Pressure and viscosity are solved in turn, so the pressure lags by about this many steps.
constexpr double greatest_diffusion = 10.0;

bool is_locked(const Body& body, int first) {
  return body.locked[first] && body.locked[first + 1] && body.locked[first + 2];
}

double half_diagonal(const Body& body) { return 0.5 * body.shape->bounds().diagonal().norm(); }

/// About the most that a body's torque gives a point of it, in m/s^2.
double rim_acceleration(const Body& body) {
  if (is_locked(body, 3)) return 0.0;
  const MassProperties& solid = body.shape->mass_properties();
  return body.torque.bound() * half_diagonal(body) * solid.inertia.inverse().norm() * solid.volume / body.mass;
}

/// The greatest speed that the case ever gives a point of a body, in m/s.
double driven_speed(const Body& body) {
  Vec6 most = stacked(body.velocity.bounds(), body.angular_velocity.bounds());
  for (int k = 0; k < 6; ++k) most[k] *= body.locked[k];
  return most.head<3>().norm() + half_diagonal(body) * most.tail<3>().norm();
}

/// A spring acts explicitly. With this step its frequency is within 0.05%.
double spring_step(const Body& body) {
  if (!body.spring || is_locked(body, 0)) return HUGE_VAL;
  return 0.1 * std::min(std::sqrt(body.mass / body.spring->stiffness), body.mass / body.spring->damping);
}

/// The pressure over the density, in m^2/s^2, with which a free body's weight and force can press on the liquid.
double head_of(const Body& body, const Case& setup) {
  Vec3 force = body.mass * setup.gravity.bounds();
  for (int axis = 0; axis < 3; ++axis) {
    force[axis] = body.locked[axis] ? 0.0 : force[axis] + body.force[axis].bound();
  }
  const double footprint = 0.25 * body.shape->mass_properties().area;
  const double unopposed = (force.norm() / body.mass + rim_acceleration(body)) * setup.domain.spacing;  // in the air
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
  double by_springs = HUGE_VAL;
  for (const Body& body : setup.bodies) {
    body_head = std::max(body_head, head_of(body, setup));
    by_springs = std::min(by_springs, spring_step(body));
    if (!body.velocity.is_constant() || !body.angular_velocity.is_constant())
      speed = std::max(speed, driven_speed(body));
  }
  if (!setup.nozzles.empty()) {
    speed = std::max(speed, top_nozzle_speed(setup));
    head = std::max(head, setup.gravity.bound() * dx);
  }
  const double by_speed = courant_number * dx / speed;
  const double by_pressure = 0.5 * dx / std::sqrt(head + body_head);  // at twice this, a resting column boils
  const double by_viscosity = greatest_diffusion * square(dx) * setup.liquid.density / setup.liquid.viscosity;
  const bool is_physical = setup.sph.tension == SphSettings::Tension::physical;
  const double sigma = is_physical ? setup.liquid.surface_tension.largest() : akinci_stiffness(setup);
  const double by_tension = 0.8 * std::sqrt(setup.liquid.density * cube(dx) / (2.0 * pi * sigma));
  const double step = std::min({by_speed, by_pressure, by_viscosity, by_tension, by_springs});
  if (std::isfinite(step)) return step;
  return setup.time.end > 0.0 ? setup.time.end : 1.0;
}

}  // namespace meniscus::sph
