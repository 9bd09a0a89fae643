#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::sph {

/// A nozzle's disc where its carrier has taken it. Lengths are in spacings.
class Mouth {
 public:
  /// With no bodies, it is where the case puts it.
  Mouth(const Case& setup, const Nozzle& nozzle, const std::vector<RigidBody>& bodies);

  const Vec3& axis() const { return axis_; }
  double radius() const { return radius_; }
  /// Of a point, along the axis and away from it.
  double height_of(const Vec3& position) const { return (position - centre_).dot(axis_); }
  double distance_from_axis(const Vec3& position) const { return (position - centre_).cross(axis_).norm(); }
  /// A nozzle that stands free is the end of a short plug, which keeps the liquid behind it out of the kernel's reach.
  Nearest nearest_on_plug(const Vec3& position) const;
  /// The point of the disc with these coordinates.
  Vec3 at(const Eigen::Vector2d& place) const {
    return centre_ + place.x() * across_ + place.y() * axis_.cross(across_);
  }

 private:
  Vec3 centre_;
  Vec3 axis_;
  Vec3 across_;
  double radius_;
};

/// The part of a nozzle's disc that is in the tank, shared among places for about one particle each.
struct Orifice {
  Orifice(const Case& setup, const Nozzle& nozzle);

  std::vector<Eigen::Vector2d> places;
  double area;  ///< in spacings^2
};

/// The greatest speed at which liquid ever passes a nozzle, in m/s.
double top_nozzle_speed(const Case& setup);

}  // namespace meniscus::sph
