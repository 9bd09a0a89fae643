#include "nozzles.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::sph {

Mouth::Mouth(const Case& setup, const Nozzle& nozzle, const std::vector<RigidBody>& bodies)
    : centre_(nozzle.center),
      axis_(nozzle.axis),
      across_(nozzle.axis.unitOrthogonal()),
      radius_(nozzle.radius / setup.domain.spacing) {
  if (nozzle.carrier.is_body() && !bodies.empty()) {
    const Body& given = setup.bodies[nozzle.carrier.body()];
    const RigidBody& carrier = bodies[nozzle.carrier.body()];
    const Quaternion turn = carrier.rotation * given.rotation.conjugate();
    centre_ = carrier.position + turn * (centre_ - given.position);
    axis_ = turn * axis_;
    across_ = turn * across_;
  }
  centre_ = (centre_ - setup.domain.origin) / setup.domain.spacing;
}

Nearest Mouth::nearest_on_plug(const Vec3& position) const {
  constexpr double half_length = 0.75;
  const double along = height_of(position) + half_length;
  const Vec3 endwise = std::copysign(1.0, along) * axis_;
  const Vec3 sideways = (position - centre_ - height_of(position) * axis_).normalized();
  const double past_end = std::abs(along) - half_length;
  const double past_side = distance_from_axis(position) - radius_;
  if (past_end > 0.0 && past_side > 0.0) {
    return {.distance = std::hypot(past_end, past_side),
            .normal = (past_end * endwise + past_side * sideways).normalized()};
  }
  return past_side > past_end && !sideways.isZero() ? Nearest{.distance = past_side, .normal = sideways}
                                                    : Nearest{.distance = past_end, .normal = endwise};
}

// Vogel's spiral covers a disc evenly with any number of points.
Orifice::Orifice(const Case& setup, const Nozzle& nozzle) {
  const double golden_angle = pi * (3.0 - std::sqrt(5.0));
  const Mouth mouth(setup, nozzle, {});
  const Bounds tank(Vec3::Zero(), setup.domain.size() / setup.domain.spacing);
  const double whole = pi * square(mouth.radius());
  const double count = std::max(std::round(whole), 1.0);
  for (double k = 0.0; k < count; ++k) {
    const double radius = count > 1.0 ? mouth.radius() * std::sqrt((k + 0.5) / count) : 0.0;
    const Eigen::Vector2d place = radius * Eigen::Vector2d(std::cos(k * golden_angle), std::sin(k * golden_angle));
    if (tank.exteriorDistance(mouth.at(place)) < 0.05) places.push_back(place);
  }
  if (places.empty()) places.emplace_back(0.0, 0.0);
  area = whole * static_cast<double>(places.size()) / count;
}

double top_nozzle_speed(const Case& setup) {
  double speed = 0.0;
  for (const Nozzle& nozzle : setup.nozzles) {
    speed = std::max(speed, nozzle.value.bound() / (Orifice(setup, nozzle).area * square(setup.domain.spacing)));
  }
  return speed;
}

}  // namespace meniscus::sph
