#pragma once

namespace meniscus::sph {

/// Within a step the unit of length is the spacing, of time the step, and of mass a particle. So a velocity is a
/// displacement, and single precision serves from microns to metres. These are the units' values in SI.
struct Units {
  Units(double spacing, double density, double dt)
      : length(spacing), time(dt), mass(density * (spacing * spacing * spacing)) {}

  double length;
  double time;
  double mass;

  double speed() const { return length / time; }
  double acceleration() const { return speed() / time; }
  double force() const { return mass * acceleration(); }
  double pressure() const { return force() / (length * length); }
  double viscosity() const { return pressure() * time; }
  double tension() const { return force() / length; }
};

}  // namespace meniscus::sph
