#include "body_motion.hpp"

#include <fmt/format.h>

#include <utility>

#include "conversions.hpp"
#include "meniscus/bodies/collision.hpp"
#include "meniscus/bodies/linkage.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/model/loads.hpp"

namespace meniscus::sph {
namespace {

/// The body after it has turned for a time at some mean rate, with the angular momentum that it had.
RigidBody turned(const RigidBody& before, const Vec3& mean_rate, double dt) {
  RigidBody body = before;
  body.displace(stacked(Vec3::Zero(), dt * mean_rate));
  body.velocity += body.mobility() * (before.inertia() - body.inertia()) * before.velocity;
  return body;
}

/// The midpoint rule: the body turns at the mean of its rates before and after, taken in its own frame. The angular
/// momentum, seen from there, then changes at right angles to that mean, and so the energy does not change.
RigidBody tumbled(const RigidBody& before, double dt) {
  const Vec3 rate = before.velocity.tail<3>();
  const auto residual = [&](const Vec3& mean_rate) -> Vec3 {
    const RigidBody after = turned(before, mean_rate, dt);
    Vec3 change = before.rotation * (after.rotation.conjugate() * after.velocity.tail<3>()) - rate;
    for (int k = 0; k < 3; ++k) {
      if (before.locked[3 + k]) change[k] = 0.0;
    }
    return mean_rate - rate - 0.5 * change;
  };
  constexpr int most_iterations = 20;
  const double probe = 1e-6 * rate.norm();
  Vec3 mean_rate = rate;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Vec3 error = residual(mean_rate);
    if (!(error.norm() > 1e-10 * rate.norm())) return turned(before, mean_rate, dt);
    Mat3 jacobian;
    for (int k = 0; k < 3; ++k) jacobian.col(k) = (residual(mean_rate + probe * Vec3::Unit(k)) - error) / probe;
    mean_rate -= jacobian.inverse() * error;
  }
  throw StepError(fmt::format("a body tumbles at {:.3g} rad/s, too fast to follow", rate.norm()));
}

Vec6 spring_force(const Spring& spring, const RigidBody& body, double time, double dt) {
  const Vec3 anchor = spring.anchor(time);
  const Vec3 parting = (spring.anchor(time + dt) - anchor) / dt - body.velocity.head<3>();
  return stacked(spring.stiffness * (anchor - body.position) + spring.damping * parting, Vec3::Zero());
}

}  // namespace

std::vector<RigidBody> initial_bodies(const Case& setup) {
  std::vector<RigidBody> bodies = make_bodies(setup);
  for (std::size_t b = 0; b < bodies.size(); ++b)
    bodies[b].velocity = stacked(setup.bodies[b].velocity(0.0), setup.bodies[b].angular_velocity(0.0));
  separate(bodies, Enclosure(setup.domain));
  return bodies;
}

std::vector<RigidBody> driven(const Case& setup, std::vector<RigidBody> bodies, double from, double to) {
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    const Body& given = setup.bodies[b];
    const Vec6 mean = stacked(given.velocity.mean(from, to), given.angular_velocity.mean(from, to));
    for (int k = 0; k < 6; ++k) {
      if (given.locked[k]) bodies[b].velocity[k] = mean[k];
    }
  }
  return bodies;
}

// The liquid must not see a body that rests on the floor sink into it, so collisions are foreseen with the liquid's
// force of the last step.
BodyStep::BodyStep(const Case& setup, std::vector<RigidBody> bodies, double time, const BodyUnits& units)
    : setup_(setup), bodies_(std::move(bodies)), units_(units) {
  std::vector<Vec6> expected;
  for (std::size_t b = 0; b < bodies_.size(); ++b) {
    const RigidBody& body = bodies_[b];
    const auto displacement = [&](const Vec6& wrench) -> Vec6 {
      return (units.time * body.mobility() * wrench).cwiseQuotient(units.velocity());
    };
    Vec6 force = mean_applied_force(setup, static_cast<int>(b), time, time + units.time);
    if (const std::optional<Spring>& spring = setup.bodies[b].spring)
      force += spring_force(*spring, body, time, units.time);
    forced_.push_back(displacement(force));
    expected.push_back(body.velocity.cwiseQuotient(units.velocity()) + forced_[b] + displacement(body.liquid_force));
  }
  expected_pushes_ = pushes_against(expected);
}

std::vector<Vec6> BodyStep::pushes_against(const std::vector<Vec6>& displacements) const {
  std::vector<Vec6> wanted;
  for (const Vec6& displacement : displacements) wanted.push_back(displacement.cwiseProduct(units_.displacement()));
  std::vector<Vec6> pushes = wanted;
  limit_displacements(bodies_, Enclosure(setup_.domain), pushes);
  for (std::size_t b = 0; b < pushes.size(); ++b)
    pushes[b] = (pushes[b] - wanted[b]).cwiseQuotient(units_.displacement());
  return pushes;
}

std::vector<BodyMotion> BodyStep::coasting() const {
  std::vector<BodyMotion> motions;
  for (const RigidBody& body : bodies_) {
    const Mat6 mobility =
        units_.velocity().cwiseInverse().asDiagonal() * (units_.time * body.mobility()) * units_.wrench().asDiagonal();
    BodyMotion& motion = motions.emplace_back();
    motion.displacement = plain_six(body.velocity.cwiseQuotient(units_.velocity()));
    for (int k = 0; k < 6; ++k) motion.mobility[k] = plain_six(mobility.row(k));
    motion.mass = body.mass / units_.mass;
  }
  return motions;
}

std::vector<Six> BodyStep::falls() const {
  std::vector<Six> falls;
  for (std::size_t b = 0; b < bodies_.size(); ++b) falls.push_back(plain_six(forced_[b] + expected_pushes_[b]));
  return falls;
}

void BodyStep::collide(std::vector<BodyMotion>& motions) const {
  std::vector<Vec6> unopposed;
  for (std::size_t b = 0; b < motions.size(); ++b)
    unopposed.push_back(eigen(motions[b].displacement) - expected_pushes_[b]);
  const std::vector<Vec6> pushes = pushes_against(unopposed);
  for (std::size_t b = 0; b < motions.size(); ++b) motions[b].displacement = plain_six(unopposed[b] + pushes[b]);
}

std::vector<RigidBody> BodyStep::moved(const std::vector<BodyMotion>& motions) const {
  std::vector<RigidBody> bodies = bodies_;
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    RigidBody& body = bodies[b];
    for (int k = 0; k < 6; ++k) {
      if (!body.locked[k]) body.velocity[k] = motions[b].displacement[k] * units_.velocity()[k];
    }
    body = tumbled(body, units_.time);
    body.position += units_.time * body.velocity.head<3>();
    body.liquid_force = eigen(motions[b].impulse).cwiseProduct(units_.wrench());
  }
  return bodies;
}

}  // namespace meniscus::sph
