#pragma once

#include "membrane/loads.hpp"
#include "meniscus/core/timers.hpp"
#include "meniscus/grid/grid.hpp"

namespace meniscus::membrane {

enum class Manner {
  usual,
  cautious  ///< backward Euler, with nothing extrapolated: the implicit stiffness then only takes energy away
};

/// What every stage of one step knows.
struct Step {
  const Case& setup;
  const Grid& grid;
  const Loads& loads;
  StepWeights weights;
  double end;  ///< the time
  Timers& timers;

  /// Viscosity reaches so far in the step that it must be solved together with the pressure.
  bool is_monolithic() const {
    const double narrowest = setup.domain.narrowest(setup.domain.bounds()).minCoeff();
    return setup.liquid.viscosity * weights.tau > 0.5 * setup.liquid.density * square(narrowest);
  }
};

}  // namespace meniscus::membrane
