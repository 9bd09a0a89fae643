#pragma once

#include <vector>

#include "meniscus/model/model.hpp"
#include "meniscus/particles/shared_territory.hpp"
#include "state.hpp"
#include "survey.hpp"

namespace meniscus::sph {

/// Above the ambient pressure, in Pa.
inline double gauge_pressure(const Particle& particle) {
  return double{particle.pressure} - particle.cohesive_pressure;
}

/// What results are made from.
struct Observed {
  const Case& setup;
  const State& state;
  const Flow& flow;
  const SharedTerritory& territory;
};

// These are collective.

double read_probe(const Probe& probe, const Observed& now);
Report make_report(const Observed& now, const Survey& liquid);
/// The series "particles", and those of the solids.
std::vector<Frame> make_frames(const Observed& now);

}  // namespace meniscus::sph
