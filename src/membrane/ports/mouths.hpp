#pragma once

#include <vector>

#include "membrane/cut_cells/coupling.hpp"
#include "membrane/ports/port.hpp"
#include "membrane/step/step.hpp"

namespace meniscus::membrane {

/// The wet part of a port in one step, and how it opens on the grid.
struct Mouth {
  struct Share {
    Node node;
    double area;  ///< the integral of its basis function over the mouth
  };

  Port port;
  double value;               ///< the inflow in m^3/s, or the pressure beyond the hydrostatic in Pa
  std::vector<Share> shares;  ///< this rank's
  double area = 0.0;          ///< over all ranks, as is the next
  std::vector<double> piece_areas = {};
};

/// One for each port. Throws StepError if a nozzle that is to feed is dry. Collective.
std::vector<Mouth> find_mouths(const Step& step, const Scene& scene, const Coupling& coupling);

}  // namespace meniscus::membrane
