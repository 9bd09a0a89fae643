#pragma once

#include "membrane/state.hpp"
#include "meniscus/model/model.hpp"

namespace meniscus::membrane {

/// Collective.
std::vector<double> read_probes(const State& state, const Case& setup);
Report make_report(const State& state, const Case& setup);
/// The series "surface", "grid" and "bodies". Collective.
std::vector<Frame> make_frames(const State& state, const Case& setup);

}  // namespace meniscus::membrane
