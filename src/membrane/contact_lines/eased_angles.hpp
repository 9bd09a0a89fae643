#pragma once

#include "membrane/loads.hpp"
#include "membrane/system/kinematics.hpp"

namespace meniscus::membrane {

/// Keeps the contact angles to wedges that the mesh can hold. Both changes vanish as the mesh is refined.
class EasedAngles {
 public:
  EasedAngles(const Kinematics& kinematics, const Case& setup, const Loads& loads);

  /// In radians: no angle at a vertex counts as less. A film that is flatter than this counts as dry.
  double least(int v) const;
  /// Those with which an owned vertex moves over one of its solids.
  ContactAngles at(int v, SolidId solid) const;

 private:
  const Kinematics& kinematics_;
  const Loads& loads_;
  double capillary_length_;
};

}  // namespace meniscus::membrane
