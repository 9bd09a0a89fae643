#pragma once

#include <vector>

#include "gradients.hpp"
#include "meniscus/model/model.hpp"
#include "neighbourhood.hpp"
#include "survey.hpp"

namespace meniscus::sph {

/// Above the ambient pressure, in Pa.
inline double gauge_pressure(const Particle& particle) {
  return double{particle.pressure} - particle.cohesive_pressure;
}

// These are collective.

double read_probe(const Probe& probe, const State& state, const Gradients& gradients, const Case& setup);
Report make_report(const State& state, const Gradients& gradients, const Survey& liquid, const Case& setup);
/// The series "particles", and those of the solids.
std::vector<Frame> make_frames(const State& state, const Neighbourhood& near, const Case& setup);

}  // namespace meniscus::sph
