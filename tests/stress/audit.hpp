#pragma once

#include <optional>
#include <string>

#include "meniscus/app/simulation.hpp"

namespace meniscus {

/// What a state of the membrane model shows in its report and its surface frame. It shares no code with the repairs.
struct Audit {
  /// Collective.
  Audit(const Simulation& simulation, const Communicator& ranks);

  double volume = 0.0;
  double kinetic_energy = 0.0;  ///< of the liquid and the bodies
  double energy = 0.0;          ///< with that of their weights, of the free surface and of the wetted solids
  double free_area = 0.0;
  int rejected_steps = 0;
  double soap = 0.0;
  int pieces = 0;
  int bubbles = 0;
  bool closed = true;  ///< each edge has one triangle on each side
  std::optional<Vec3>
      crossing;  ///< a place where an edge passes through a triangle, but for a film's chord under a wet one
};

}  // namespace meniscus
