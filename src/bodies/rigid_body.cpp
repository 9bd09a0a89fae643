#include "meniscus/bodies/rigid_body.hpp"

#include <Eigen/Cholesky>

namespace meniscus {

double RigidBody::outer_radius() const {
  const Bounds bounds = shape->bounds();
  return bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs()).norm();
}

Mat6 RigidBody::inertia() const {
  const MassProperties& properties = shape->mass_properties();
  const Mat3 turn = rotation.toRotationMatrix();
  Mat6 inertia = Mat6::Zero();
  inertia.topLeftCorner<3, 3>() = mass * Mat3::Identity();
  inertia.bottomRightCorner<3, 3>() = mass / properties.volume * turn * properties.inertia * turn.transpose();
  return inertia;
}

Mat6 RigidBody::mobility() const {
  Vec6 unlocked;
  for (int k = 0; k < 6; ++k) unlocked[k] = locked[k] ? 0.0 : 1.0;
  const Mat6 whole = inertia();
  Mat6 decoupled = unlocked.asDiagonal() * whole * unlocked.asDiagonal();
  decoupled.diagonal() = whole.diagonal();
  return decoupled.llt().solve(Mat6(unlocked.asDiagonal()));
}

Nearest RigidBody::nearest(const Vec3& point) const {
  const Nearest local = shape->nearest(to_body(point));
  const Mat3 turn = rotation.toRotationMatrix();
  return {local.distance, position + turn * local.point, turn * local.normal, turn * local.curvature * turn.transpose()};
}

double RigidBody::distance(const Vec3& point, double reach) const {
  const Vec3 local = to_body(point);
  return shape->bounds().squaredExteriorDistance(local) > square(reach) ? reach : shape->distance(local, reach);
}

void RigidBody::displace(const Vec6& displacement) {
  position += displacement.head<3>();
  const double angle = displacement.tail<3>().norm();
  if (angle > 0.0) rotation = (Eigen::AngleAxisd(angle, displacement.tail<3>() / angle) * rotation).normalized();
}

}  // namespace meniscus
