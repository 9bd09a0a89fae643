#pragma once

#include <memory>

#include "flow/solid_surface.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::sph {

std::shared_ptr<const SolidSurface> surface_of_shape(std::shared_ptr<const Shape> shape, double spacing, int threads);
/// The domain has a terrain, and outlives it.
std::shared_ptr<const SolidSurface> surface_of_ground(const Domain& domain, int threads);

}  // namespace meniscus::sph
