#pragma once

#include <vector>

#include "meniscus/surface/remesh.hpp"

namespace meniscus {

/// Flags those of the `candidates` at which the Remesher may find work, with a few more. It costs a tenth of letting
/// the Remesher look. The flags are right for the owned vertices.
std::vector<char> find_flaws(const Surface& surface, const std::vector<char>& candidates,
                             const Surroundings& surroundings, const RemeshLimits& limits);

}  // namespace meniscus
