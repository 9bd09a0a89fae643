#pragma once

#include <vector>

#include "membrane/energy/energy.hpp"
#include "membrane/system/kinematics.hpp"

namespace meniscus::membrane {

/// Forces that make up for the errors of the mesh's facets.
struct FacetForces {
  std::vector<Vec6> on_bodies;  ///< this rank's part
  std::vector<Vec3> pulls;      ///< the part of those that comes from the free surface
  std::vector<Vec3> on_pieces;  ///< whole; each acts as a weight does
};

/// `forces` are the conservative ones, and `pushes` those of the last known pressure. Collective.
FacetForces find_facet_forces(const Configuration& at, const Kinematics& kinematics, const std::vector<Push>& forces,
                              const std::vector<Push>& pushes);

}  // namespace meniscus::membrane
