#pragma once

#include <array>
#include <memory>
#include <optional>

#include "meniscus/geometry/shape.hpp"

namespace meniscus {

/// A translation followed by a rotation about the centre of mass, or a force and its torque, in the tank's axes.
using Vec6 = Eigen::Matrix<double, 6, 1>;
using Mat6 = Eigen::Matrix<double, 6, 6>;

inline Vec6 stacked(const Vec3& linear, const Vec3& angular) {
  Vec6 both;
  both << linear, angular;
  return both;
}

/// A wrench or a momentum, about a point that is `offset` from the one that it was about.
inline Vec6 shifted(const Vec6& wrench, const Vec3& offset) {
  return stacked(wrench.head<3>(), wrench.tail<3>() - offset.cross(wrench.head<3>()));
}

/// The inverse of an inertia in the components that are not locked, and zero in the rest.
Mat6 unlocked_inverse(const Mat6& inertia, const std::array<bool, 6>& locked);

/// The projection onto the axes about which a shape can turn and look all but the same: any axis of a sphere, the axis
/// of a cylinder, none of a box. In the shape's frame.
Mat3 symmetry_axes(const Shape& shape);

/// Every rank holds every body.
struct RigidBody {
  std::shared_ptr<const Shape> shape;
  double mass = 0.0;
  std::array<bool, 6> locked = {};  ///< these components of the velocity never change
  Mat3 symmetry = Mat3::Zero();     ///< its shape's symmetry_axes

  Vec3 position = Vec3::Zero();
  Quaternion rotation = Quaternion::Identity();
  Vec6 velocity = Vec6::Zero();
  Vec6 mean_velocity = Vec6::Zero();     ///< the mean velocity over the last step, which predicts the next
  Vec6 momentum = Vec6::Zero();          ///< about the centre of mass of its linkage
  Vec6 earlier_momentum = Vec6::Zero();  ///< at the start of the last step
  Vec6 liquid_force = Vec6::Zero();
  Vec3 capillary_force = Vec3::Zero();  ///< two parts of that; the rest is pressure
  Vec3 viscous_force = Vec3::Zero();
  Vec6 inviscid_force = Vec6::Zero();  ///< all that accelerated it in the last step, other than viscosity

  double friction = 0.0;
  std::optional<int> root = {};  ///< for a limb, the body from which it hangs by one hinge or several

  double feature_radius() const { return shape->mass_properties().feature_radius(); }
  /// No point of it is further than this from its centre of mass.
  double outer_radius() const;
  /// A box in the tank's axes that holds it, with a margin.
  Bounds bounds(double margin) const;
  Mat6 inertia() const;
  /// A motion or a wrench, less its turn or torque about the axes of symmetry.
  Vec6 without_symmetric_turn(Vec6 motion) const {
    if (symmetry.trace() < 0.5) return motion;
    motion.tail<3>() -= rotation * (symmetry * (rotation.conjugate() * motion.tail<3>()));
    return motion;
  }
  /// The change of velocity for a unit impulse; zero in the locked components.
  Mat6 mobility() const { return unlocked_inverse(inertia(), locked); }

  [[gnu::flatten]] Vec3 to_body(const Vec3& point) const { return rotation.conjugate() * (point - position); }
  [[gnu::flatten]] Vec3 to_tank(const Vec3& point) const { return position + rotation * point; }
  Nearest nearest(const Vec3& point) const;
  /// The signed distance, or `reach` if that is less.
  double distance(const Vec3& point, double reach) const;
  bool comes_within(const Vec3& point, double reach) const;

  /// What a motion of the body does at a point.
  Vec3 motion_at(const Vec6& motion, const Vec3& point) const {
    return motion.head<3>() + motion.tail<3>().cross(point - position);
  }
  /// The same, less what a turn about its axes of symmetry does.
  Vec3 outline_motion_at(const Vec6& motion, const Vec3& point) const {
    return motion_at(without_symmetric_turn(motion), point);
  }
  /// A force at a point, with its torque.
  Vec6 wrench(const Vec3& force, const Vec3& point) const { return stacked(force, (point - position).cross(force)); }
  /// The same, less the torque about its axes of symmetry.
  Vec6 outline_wrench(const Vec3& force, const Vec3& point) const {
    return without_symmetric_turn(wrench(force, point));
  }
  /// The furthest that a motion takes any point.
  double reach_of(const Vec6& motion) const {
    return motion.head<3>().norm() + outer_radius() * motion.tail<3>().norm();
  }

  void displace(const Vec6& displacement);
};

}  // namespace meniscus
