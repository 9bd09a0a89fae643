#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"

namespace meniscus {

/// Solids stop this far apart, so that a film of liquid stays between them and the mesh need not change.
inline double skin(const RigidBody& body) { return 0.02 * body.feature_radius(); }

/// A place where a body is near the tank or another body. Contacts are frictionless and do not rebound.
struct Collision {
  struct Side {
    int body;
    Vec6 opening;  ///< the gap's growth for a unit displacement of the body
  };

  std::vector<Side> sides;  ///< one against the tank, else two
  double gap = 0.0;         ///< less the skin
};

/// Shortens the bodies' `displacements`, as inelastic impulses would, until they close no gap past the skin. Returns
/// the collisions that push.
std::vector<Collision> limit_displacements(const std::vector<RigidBody>& bodies, const Bounds& tank,
                                           std::vector<Vec6>& displacements);

/// Moves bodies that are within the skin of another solid out of it.
void separate(std::vector<RigidBody>& bodies, const Bounds& tank);

}  // namespace meniscus
