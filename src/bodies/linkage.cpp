#include "meniscus/bodies/linkage.hpp"

#include <map>

namespace meniscus {
namespace {

using Pose = Eigen::Isometry3d;

/// The rigid move that has taken a body from its initial pose to its present one.
Pose travel(const RigidBody& body, const Body& initial) {
  return Eigen::Translation3d(body.position) * (body.rotation * initial.rotation.conjugate()) *
         Eigen::Translation3d(-initial.position);
}

/// Calls visit(hinge) for each hinge from a body up to its root, and returns the root.
template <class Visit>
int climb(const Case& setup, int body, Visit visit) {
  while (const std::optional<Hinge>& hinge = setup.bodies[body].hinge) {
    visit(*hinge);
    body = hinge->parent;
  }
  return body;
}

}  // namespace

Linkages::Linkages(const std::vector<RigidBody>& bodies) : bodies_(bodies), totals_(bodies.size()) {
  for (int b = 0; b < std::ssize(bodies); ++b) {
    Total& total = totals_[root(b)];
    ++total.members;
    total.mass += bodies[b].mass;
    total.centre += bodies[b].mass * arm(b);
    const Mat6 own = bodies[b].inertia();
    for (int k = 0; k < 6; ++k) total.inertia.col(k) += at_root(b, own * from_root(b, Vec6::Unit(k)));
  }
  for (int b = 0; b < std::ssize(bodies); ++b) {
    if (root(b) != b) continue;
    totals_[b].centre /= totals_[b].mass;
    totals_[b].mobility = unlocked_inverse(totals_[b].inertia, bodies[b].locked);
  }
}

std::vector<Vec6> Linkages::response(const std::vector<Vec6>& impulses) const {
  std::vector<Vec6> sums(impulses.size(), Vec6::Zero());
  for (int b = 0; b < std::ssize(impulses); ++b) sums[root(b)] += at_root(b, impulses[b]);
  std::vector<Vec6> changes(impulses.size());
  for (int b = 0; b < std::ssize(impulses); ++b) changes[b] = from_root(b, mobility(root(b)) * sums[root(b)]);
  return changes;
}

std::vector<RigidBody> make_bodies(const Case& setup) {
  std::map<const Shape*, Mat3> symmetries;
  std::vector<RigidBody> bodies;
  for (const Body& given : setup.bodies) {
    const auto [symmetry, is_new] = symmetries.try_emplace(given.shape.get());
    if (is_new) symmetry->second = symmetry_axes(*given.shape);
    RigidBody body{given.shape,   given.share() * given.mass, given.locked, symmetry->second, given.position,
                   given.rotation};
    if (given.wetting.receding_angle) body.symmetry.setZero();  // a line that sticks turns with the body
    body.friction = given.friction;
    if (given.hinge) body.root = climb(setup, given.hinge->parent, [](const Hinge&) {});
    bodies.push_back(body);
  }
  return bodies;
}

void pose_limbs(std::vector<RigidBody>& bodies, const Case& setup, double time) {
  for (int b = 0; b < std::ssize(bodies); ++b) {
    if (!bodies[b].root) continue;
    Pose bend = Pose::Identity();
    const int root = climb(setup, b, [&](const Hinge& hinge) {
      bend = Eigen::Translation3d(hinge.anchor) * Eigen::AngleAxisd(hinge.angle(time) - hinge.angle(0.0), hinge.axis) *
             Eigen::Translation3d(-hinge.anchor) * bend;
    });
    const Pose move = travel(bodies[root], setup.bodies[root]) * bend;
    bodies[b].position = move * setup.bodies[b].position;
    bodies[b].rotation = (Quaternion(move.linear()) * setup.bodies[b].rotation).normalized();
  }
}

std::vector<Vec6> limb_velocities(const std::vector<RigidBody>& bodies, const Case& setup, double from, double to) {
  std::vector<Vec6> velocities(bodies.size(), Vec6::Zero());
  for (int b = 0; b < std::ssize(bodies); ++b) {
    climb(setup, b, [&](const Hinge& hinge) {
      const Pose move = travel(bodies[hinge.parent], setup.bodies[hinge.parent]);
      const Vec3 spin = (hinge.angle(to) - hinge.angle(from)) / (to - from) * (move.linear() * hinge.axis);
      velocities[b] += stacked(spin.cross(bodies[b].position - move * hinge.anchor), spin);
    });
  }
  return velocities;
}

}  // namespace meniscus
