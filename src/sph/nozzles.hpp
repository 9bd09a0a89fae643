#pragma once

#include <vector>

#include "flow/mouth.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::sph {

/// With no bodies, it is where the case puts it.
Mouth mouth_of(const Case& setup, const Nozzle& nozzle, const std::vector<RigidBody>& bodies);

/// The part of a nozzle's disc that is in the tank, shared among places for about one particle each.
struct Orifice {
  Orifice(const Case& setup, const Nozzle& nozzle);

  std::vector<Eigen::Vector2d> places;
  double area;  ///< in spacings^2
};

/// The greatest speed at which liquid ever passes a nozzle, in m/s.
double top_nozzle_speed(const Case& setup);

}  // namespace meniscus::sph
