#pragma once

#include "membrane/loads.hpp"
#include "membrane/ports/port.hpp"
#include "membrane/system/kinematics.hpp"

namespace meniscus::membrane {

/// Keeps the contact angles to wedges that the mesh can hold. Both changes vanish as the mesh is refined. It also
/// keeps a line from receding over a nozzle, whose rim would pin it.
class EasedAngles {
 public:
  EasedAngles(const Kinematics& kinematics, const Case& setup, const Loads& loads);

  /// In radians: no angle at a vertex counts as less. A film that is flatter than this counts as dry.
  double least(int v) const;
  /// Those with which an owned vertex moves over one of its solids.
  ContactAngles at(int v, SolidId solid) const;
  /// In edges, from the rim of a nozzle on one of the vertex's solids; negative outside.
  double depth_in_nozzle(int v) const;

 private:
  const Kinematics& kinematics_;
  const Loads& loads_;
  double capillary_length_;
  std::vector<Port> ports_;
};

}  // namespace meniscus::membrane
