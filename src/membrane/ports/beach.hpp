#pragma once

#include "membrane/loads.hpp"

namespace meniscus::membrane {

/// In Pa s/m: near an absorbing side the air presses on the surface with this times its speed along its normal. That
/// takes the energy of waves, and does nothing to a liquid at rest or to a current.
double beach_friction(const Case& setup, const Loads& loads, const Vec3& point);

}  // namespace meniscus::membrane
