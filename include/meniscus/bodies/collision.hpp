#pragma once

#include <array>
#include <span>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus {

/// Solids stop this far apart, so that a film of liquid stays between them and the mesh need not change.
inline double skin(const RigidBody& body) { return 0.02 * body.feature_radius(); }

/// The solids that never move: the tank, and the ground in it if there is any.
struct Enclosure {
  explicit Enclosure(const Bounds& sides) : tank(sides) {}
  explicit Enclosure(const Domain& domain) : tank(domain.bounds()), ground(domain.terrain.get()) {}

  Bounds tank;
  const Terrain* ground = nullptr;
};

/// A place where a body is near the enclosure or another body. Contacts have Coulomb's friction and do not rebound.
struct Collision {
  struct Side {
    int body;
    Vec6 opening;                 ///< the gap's growth for a unit displacement of the body
    std::array<Vec6, 2> sliding;  ///< likewise the slip, along two tangents
  };

  std::vector<Side> sides;  ///< one against the enclosure, else two
  double gap = 0.0;         ///< less the skin
  double friction = 0.0;

  // What `limit_displacements` found. An impulse is a mass times the displacement that it causes.
  double push = 0.0;
  Eigen::Vector2d grip = Eigen::Vector2d::Zero();
  Eigen::Vector2d slip = Eigen::Vector2d::Zero();  ///< that is left
};

/// Every place where two solids are within reach of each other's `displacements`, the tightest first. The bodies of
/// one linkage pass through each other.
std::vector<Collision> find_collisions(const std::vector<RigidBody>& bodies, const Enclosure& enclosure,
                                       const std::vector<Vec6>& displacements);

/// Shortens the bodies' `displacements`, as inelastic impulses would, until they close no gap past the skin. Friction
/// opposes them together with `slid`, if that gives displacements that the bodies' positions already include. Returns
/// the collisions that push.
std::vector<Collision> limit_displacements(const std::vector<RigidBody>& bodies, const Enclosure& enclosure,
                                           std::vector<Vec6>& displacements, std::span<const Vec6> slid = {});

/// Moves bodies that are within the skin of another solid out of it.
void separate(std::vector<RigidBody>& bodies, const Enclosure& enclosure);

std::vector<RigidBody> frictionless(std::vector<RigidBody> bodies);

}  // namespace meniscus
