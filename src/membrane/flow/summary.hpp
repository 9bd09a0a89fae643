#pragma once

#include <vector>

#include "membrane/cut_cells/coupling.hpp"

namespace meniscus::membrane {

/// The grid's part of the diagnostics.
struct FlowSummary {
  double kinetic_energy = 0.0;
  double max_speed = 0.0;
  double crossing_rate = 0.0;  ///< the most cells that any liquid crosses in a second
};

/// The `velocities` are the links', and `velocity` is their field. Collective.
FlowSummary summarise(const Grid& grid, const Coupling& coupling, const std::vector<double>& velocities,
                      const FaceField<>& velocity, double density);

/// What the kinetic energy of a field, for each density, gains as the liquid comes to fill other volumes. Collective.
double energy_gained_by_move(const Grid& grid, const FaceField<>& velocity, const CutVolumes& from,
                             const CutVolumes& to);

}  // namespace meniscus::membrane
