#pragma once

#include <functional>
#include <vector>

#include "meniscus/surface/surface.hpp"

namespace meniscus::membrane {

/// For each vertex, a third of the area of its free triangles. It is right at the owned ones.
std::vector<double> lumped_areas(const Mesh& mesh);

/// Solves (1 - div l^2 grad) x = `values` on the free surface, with no flux through its contact lines. That keeps the
/// integral, and makes no new extreme. Each triangle has its own l^2. Both fields are by vertex, and are right at the
/// owned ones. Throws StepError. Collective.
std::vector<double> diffused(const Surface& surface, std::vector<double> values,
                             const std::function<double(const Triangle&)>& squared_length);

}  // namespace meniscus::membrane
