#pragma once

#include <vector>

#include "freedoms.hpp"

namespace meniscus {

/// Stops the bodies' unknowns y, where tau y is a displacement, from closing the gaps between solids. The contacts
/// that will push are foreseen from `expected`, the displacements that the bodies would make if nothing were in the
/// way. Each becomes a penalty far stiffer than `resistance(body)`, the scale of that body's own S.
void add_contacts(BlockSystem& system, const SurfaceUnknowns& unknowns, const Bounds& tank, std::vector<Vec6> expected,
                  double tau, const std::vector<double>& resistance);

}  // namespace meniscus
