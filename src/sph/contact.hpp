#pragma once

#include "meniscus/core/solid_id.hpp"
#include "meniscus/particles/particle_set.hpp"

namespace meniscus::sph {

// Solids go by the number of their SolidId. The ground counts as the floor.
inline constexpr int floor_solid = tank_floor.number();
inline constexpr int first_body = SolidId::sides;

/// No particle comes closer to a solid than this, in spacings.
inline constexpr float clearance = 0.25F;
/// Within this distance a particle feels a solid's pressure, and is kept out of it.
inline constexpr float guarded_distance = 1.5F;
/// What a flat solid adds to the density of the liquid's first layer at rest.
inline constexpr float first_layer_share = 0.15F;

/// A particle near a solid. Lengths are in spacings.
struct Contact {
  int slot;
  int solid;
  float distance;  ///< phi, negative inside
  float share;     ///< of the rest density, that the boundary particles give
  Vec3f normal;    ///< into the liquid
  Vec3f gradient;  ///< B, of the share
  Vec3f arm;       ///< from a body's centre of mass to the particle

  bool is_with_body() const { return solid >= first_body; }
  int body() const { return solid - first_body; }
};

}  // namespace meniscus::sph
