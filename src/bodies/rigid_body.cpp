#include "meniscus/bodies/rigid_body.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace meniscus {

// A turn about the unit axis a moves the surface outward by a . (r x n), and in all by |a x r|. The axes sought are
// those for which the first is under 2% of the second, in the mean square over the surface.
Mat3 symmetry_axes(const Shape& shape) {
  const TriangleMesh mesh = shape.triangulation();
  Mat3 outward = Mat3::Zero();
  Mat3 whole = Mat3::Zero();
  for (const Index3& triangle : mesh.triangles) {
    const auto [a, b, c] = mesh.corners(triangle);
    const double area = mesh.area_vector(triangle).norm();
    for (const Vec3& corner : {a, b, c}) {
      const Nearest on = shape.nearest(0.5 * corner + (a + b + c) / 6.0);
      const Vec3 lever = on.point.cross(on.normal);
      outward += area * lever * lever.transpose();
      whole += area * (on.point.squaredNorm() * Mat3::Identity() - on.point * on.point.transpose());
    }
  }
  Eigen::SelfAdjointEigenSolver<Mat3> axes;
  axes.computeDirect(outward / whole.trace() - square(0.02) * whole / whole.trace());
  Mat3 projection = Mat3::Zero();
  for (int i = 0; i < 3 && axes.eigenvalues()[i] < 0.0; ++i) {
    projection += axes.eigenvectors().col(i) * axes.eigenvectors().col(i).transpose();
  }
  return projection;
}

double RigidBody::outer_radius() const {
  const Bounds bounds = shape->bounds();
  return bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs()).norm();
}

Bounds RigidBody::bounds(double margin) const {
  const Bounds own = shape->bounds();
  const Vec3 half = rotation.toRotationMatrix().cwiseAbs() * (0.5 * own.sizes()) + Vec3::Constant(margin);
  return {to_tank(own.center()) - half, to_tank(own.center()) + half};
}

Mat6 RigidBody::inertia() const {
  const MassProperties& properties = shape->mass_properties();
  const Mat3 turn = rotation.toRotationMatrix();
  Mat6 inertia = Mat6::Zero();
  inertia.topLeftCorner<3, 3>() = mass * Mat3::Identity();
  inertia.bottomRightCorner<3, 3>() = mass / properties.volume * turn * properties.inertia * turn.transpose();
  return inertia;
}

Mat6 unlocked_inverse(const Mat6& inertia, const std::array<bool, 6>& locked) {
  Vec6 unlocked;
  for (int k = 0; k < 6; ++k) unlocked[k] = locked[k] ? 0.0 : 1.0;
  Mat6 decoupled = unlocked.asDiagonal() * inertia * unlocked.asDiagonal();
  decoupled.diagonal() = inertia.diagonal();
  return decoupled.llt().solve(Mat6(unlocked.asDiagonal()));
}

Nearest RigidBody::nearest(const Vec3& point) const {
  const Nearest local = shape->nearest(to_body(point));
  const Mat3 turn = rotation.toRotationMatrix();
  return {local.distance, position + turn * local.point, turn * local.normal,
          turn * local.curvature * turn.transpose()};
}

double RigidBody::distance(const Vec3& point, double reach) const {
  const Vec3 local = to_body(point);
  return shape->bounds().squaredExteriorDistance(local) > square(reach) ? reach : shape->distance(local, reach);
}

bool RigidBody::comes_within(const Vec3& point, double reach) const {
  const Vec3 local = to_body(point);
  return shape->bounds().squaredExteriorDistance(local) <= square(reach) && shape->comes_within(local, reach);
}

void RigidBody::displace(const Vec6& displacement) {
  position += displacement.head<3>();
  const double angle = displacement.tail<3>().norm();
  if (angle > 0.0) rotation = (Eigen::AngleAxisd(angle, displacement.tail<3>() / angle) * rotation).normalized();
}

}  // namespace meniscus
