#pragma once

#include <vector>

#include "flow/flow.hpp"
#include "meniscus/particles/shared_territory.hpp"
#include "nozzles.hpp"
#include "state.hpp"

namespace meniscus::sph {

/// The nozzles. To the pressure a nozzle is a piston that moves at its discharge over its area. The
/// particles that fill the room behind it come one at a time, so the volume fed is right to half a particle.
class Plumbing {
 public:
  explicit Plumbing(const Case& setup);

  /// How far the liquid goes through each nozzle in a step, past its carrier. Collective.
  std::vector<Float3> strokes(const State& state, const Flow& flow, double time, const Units& units) const;
  /// With the bodies as the step leaves them, and the particles as it found them. It keeps the state's accounts.
  /// Collective.
  Traffic run_nozzles(State& state, const Flow& flow, const SharedTerritory& territory, double time,
                      const Units& units) const;

 private:
  double mean_speed(std::size_t nozzle, double time, const Units& units) const;
  void feed(std::size_t nozzle, double speed, State& state, const SharedTerritory& territory, Traffic& traffic) const;
  void draw(std::size_t nozzle, State& state, const Flow& flow, const Communicator& ranks, Traffic& traffic) const;

  const Case& setup_;
  std::vector<Orifice> orifices_;
};

}  // namespace meniscus::sph
