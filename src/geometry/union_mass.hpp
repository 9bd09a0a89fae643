#pragma once

#include <vector>

#include "meniscus/geometry/moments.hpp"
#include "meniscus/geometry/union.hpp"

namespace meniscus {

/// The parts' exact moments, less those of their overlaps.
Moments union_moments(const std::vector<Part>& parts);

/// The parts' areas, less what is buried in another part or abuts it.
double exposed_area(const std::vector<Part>& parts);

}  // namespace meniscus
