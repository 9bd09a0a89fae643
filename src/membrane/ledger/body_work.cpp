#include "membrane/ledger/body_work.hpp"

#include <algorithm>

#include "meniscus/bodies/collision.hpp"

namespace meniscus::membrane {
namespace {

double motion_energy(const RigidBody& body) { return 0.5 * body.velocity.dot(body.inertia() * body.velocity); }

/// By root: whether a lock keeps a linkage moving, or a hinge turns in it.
std::vector<char> find_driven(const std::vector<RigidBody>& bodies, const Case& setup) {
  std::vector<char> driven(bodies.size(), 0);
  for (int b = 0; b < std::ssize(bodies); ++b) {
    const std::optional<Hinge>& hinge = setup.bodies[b].hinge;
    if (hinge && !hinge->angle.is_constant()) driven[*bodies[b].root] = 1;
    for (int k = 0; k < 6 && !hinge; ++k) {
      if (bodies[b].locked[k] &&
          (k < 3 ? setup.bodies[b].velocity[k] : setup.bodies[b].angular_velocity[k - 3]).bound() > 0.0)
        driven[b] = 1;
    }
  }
  return driven;
}

/// By root: whether a linkage rests against another solid.
std::vector<char> find_touching(const std::vector<RigidBody>& bodies, const Domain& domain) {
  std::vector<char> touching(bodies.size(), 0);
  const std::vector<Vec6> still(bodies.size(), Vec6::Zero());
  for (const Collision& collision : find_collisions(bodies, Enclosure(domain), still)) {
    for (const Collision::Side& side : collision.sides) {
      const RigidBody& body = bodies[side.body];
      const int root = body.root.value_or(side.body);
      if (!(bodies[root].mobility() * side.opening).isZero(0.0)) touching[root] = 1;
    }
  }
  return touching;
}

}  // namespace

double kinetic_energy(const std::vector<RigidBody>& bodies) {
  double energy = 0.0;
  for (const RigidBody& body : bodies) energy += motion_energy(body);
  return energy;
}

// A drive gives its body whatever energy that gains, and the liquid the rest. A contact takes whatever the known forces
// leave unexplained; only a driven body can give through one.
void count_body_work(const std::vector<RigidBody>& before, const std::vector<RigidBody>& after, const Case& setup,
                     const Loads& loads, double dt, Turnover& turnover) {
  const std::vector<char> driven = find_driven(after, setup);
  const std::vector<char> touching = find_touching(after, setup.domain);
  double through_contacts = 0.0;
  for (int b = 0; b < std::ssize(after); ++b) {
    const RigidBody& body = after[b];
    const int root = body.root.value_or(b);
    const Vec3 shift = body.position - before[b].position;
    const Mount& mount = loads.mounts[b];
    const Vec3 stretching = mount.velocity - shift / dt;
    turnover.body_work += dt * mount.damping * stretching.dot(mount.velocity);
    turnover.contact_loss += dt * mount.damping * stretching.squaredNorm();
    const double gain = motion_energy(body) - motion_energy(before[b]) - body.mass * loads.gravity.dot(shift) +
                        mount.energy(body.position) - mount.energy(before[b].position) -
                        mount.damping * stretching.dot(shift);
    if (driven[root] != 0) {
      turnover.body_work += gain;
      turnover.driving_power -= body.liquid_force.dot(body.velocity);
      continue;
    }
    const double applied = loads.forces[b].dot(stacked(shift, dt * body.mean_velocity.tail<3>()));
    turnover.body_work += applied;
    if (touching[root] != 0) through_contacts += gain - applied - dt * body.liquid_force.dot(body.mean_velocity);
  }
  if (through_contacts < 0.0) {
    turnover.contact_loss -= through_contacts;
  } else if (std::ranges::count(driven, 1) > 0) {
    turnover.body_work += through_contacts;
  }
}

}  // namespace meniscus::membrane
