#pragma once

// Places in the plan of the cellular model, as cells.

#include <vector>

#include "sections.hpp"

namespace meniscus::input {

/// The cells whose centres lie in {min, max} or {center, radius}, or on its edge. A disc that holds no centre has the
/// cell under its own.
Area read_area(const Entry& entry, const Case& setup);

/// The stretches of `domain.sides` that are no walls. Collective.
std::vector<Opening> read_openings(const Entry& sides, const Case& setup);

/// The cell that holds a point, or the nearest.
Area cell_at(const Vec3& point, const Domain& domain);

}  // namespace meniscus::input
