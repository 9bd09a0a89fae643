#pragma once

#include <vector>

#include "neighbourhood.hpp"
#include "nozzles.hpp"
#include "state.hpp"
#include "units.hpp"

namespace meniscus::sph {

/// The nozzles and the drains. To the pressure a nozzle is a piston that moves at its discharge over its area. The
/// particles that fill the room behind it come one at a time, so the volume fed is right to half a particle.
class Plumbing {
 public:
  /// The particles that the nozzles give and take in a step.
  struct Traffic {
    std::vector<Particle> arrivals;  ///< this rank's
    std::vector<Id> drawn;           ///< sorted
  };

  explicit Plumbing(const Case& setup);

  /// How far the liquid goes through each nozzle in a step, past its carrier. Collective.
  std::vector<Vec3f> strokes(const State& state, const Neighbourhood& near, double time, const Units& units) const;
  /// With the bodies as the step leaves them, and the particles as it found them. It keeps the state's accounts.
  /// Collective.
  Traffic run_nozzles(State& state, double time, const Units& units) const;
  /// After the particles have moved, and before they are rearranged. It also empties the drains. Collective.
  void exchange(const Traffic& traffic, State& state) const;

 private:
  double mean_speed(std::size_t nozzle, double time, const Units& units) const;
  void feed(std::size_t nozzle, double speed, State& state, Traffic& traffic) const;
  void draw(std::size_t nozzle, State& state, Traffic& traffic) const;

  const Case& setup_;
  std::vector<Orifice> orifices_;
};

}  // namespace meniscus::sph
