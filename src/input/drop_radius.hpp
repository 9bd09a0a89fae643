#pragma once

#include <optional>

#include "meniscus/input/case.hpp"

namespace meniscus::input {

/// The radius of the ball about `center` of which `volume` lies inside the tank and outside the solids, if there is
/// room for that. It is exact for a ball that touches nothing, and else holds the volume to about 1e-3.
std::optional<double> radius_holding(double volume, const Vec3& center, const Case& setup);

}  // namespace meniscus::input
