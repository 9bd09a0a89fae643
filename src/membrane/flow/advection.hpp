#pragma once

#include <vector>

#include "membrane/cut_cells/coupling.hpp"
#include "membrane/flow/flow.hpp"
#include "membrane/ports/mouths.hpp"
#include "membrane/step/weights.hpp"

namespace meniscus::membrane {

/// What the liquid that arrives at each link and vertex brings with it.
struct Arrivals {
  std::vector<double> latest;   ///< by link: its velocity at the start of the step
  std::vector<double> earlier;  ///< by link: a step before that
  std::vector<Vec3>
      expected;  ///< by owned vertex with free triangles: its velocity, extrapolated to the end of the step
};

/// Semi-Lagrangian advection, cubic in space. Linear interpolation would give a moving body ten times the false drag.
Arrivals advect(const Grid& grid, const Flow& flow, const StepWeights& weights, const Coupling& coupling,
                const Scene& scene, const std::vector<Mouth>& mouths);

}  // namespace meniscus::membrane
