#pragma once

#include "meniscus/model/model.hpp"
#include "state.hpp"

namespace meniscus {

/// Collective.
Report make_report(const State& state, const Case& setup);
/// The series "surface", "grid" and "bodies". Collective.
std::vector<Frame> make_frames(const State& state, const Case& setup);

}  // namespace meniscus
