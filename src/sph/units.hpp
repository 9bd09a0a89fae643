#pragma once

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::sph {

/// Within a step the unit of length is the spacing, of time the step, and of mass a particle. So a velocity is a
/// displacement, and single precision serves from microns to metres. These are the units' values in SI.
struct Units {
  Units(const Case& setup, double dt)
      : length(setup.domain.spacing), time(dt), mass(setup.liquid.density * cube(length)) {}

  double length;
  double time;
  double mass;

  double speed() const { return length / time; }
  double acceleration() const { return speed() / time; }
  double force() const { return mass * acceleration(); }
  double pressure() const { return force() / square(length); }
  double viscosity() const { return pressure() * time; }
  double tension() const { return force() / length; }

  // Of a body, by component.
  Vec6 displacement() const { return stacked(Vec3::Constant(length), Vec3::Ones()); }
  Vec6 velocity() const { return displacement() / time; }
  Vec6 wrench() const { return force() * stacked(Vec3::Ones(), Vec3::Constant(length)); }
};

}  // namespace meniscus::sph
