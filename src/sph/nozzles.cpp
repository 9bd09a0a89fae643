#include "nozzles.hpp"

#include <algorithm>
#include <cmath>

#include "conversions.hpp"

namespace meniscus::sph {

Mouth mouth_of(const Case& setup, const Nozzle& nozzle, const std::vector<RigidBody>& bodies) {
  Vec3 centre = nozzle.center;
  Quaternion turn = Quaternion::Identity();
  if (nozzle.carrier.is_body() && !bodies.empty()) {
    const Body& given = setup.bodies[nozzle.carrier.body()];
    const RigidBody& carrier = bodies[nozzle.carrier.body()];
    turn = carrier.rotation * given.rotation.conjugate();
    centre = carrier.position + turn * (centre - given.position);
  }
  return {in_spacings(setup.domain, centre), plain(turn * nozzle.axis), plain(turn * nozzle.axis.unitOrthogonal()),
          nozzle.radius / setup.domain.spacing, nozzle.carrier.number()};
}

// Vogel's spiral covers a disc evenly with any number of points.
Orifice::Orifice(const Case& setup, const Nozzle& nozzle) {
  const double golden_angle = pi * (3.0 - std::sqrt(5.0));
  const Mouth mouth = mouth_of(setup, nozzle, {});
  const Bounds tank(Vec3::Zero(), setup.domain.size() / setup.domain.spacing);
  const double whole = pi * square(mouth.radius);
  const double count = std::max(std::round(whole), 1.0);
  for (double k = 0.0; k < count; ++k) {
    const double radius = count > 1.0 ? mouth.radius * std::sqrt((k + 0.5) / count) : 0.0;
    const Eigen::Vector2d place = radius * Eigen::Vector2d(std::cos(k * golden_angle), std::sin(k * golden_angle));
    if (tank.exteriorDistance(eigen(mouth.at(place.x(), place.y()))) < 0.05) places.push_back(place);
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
