#pragma once

#include "meniscus/particles/tensors.hpp"

namespace meniscus::sph {

// Solids go by the number of their SolidId: the lower and upper sides along x, y and z, then the bodies.
/// The ground counts as the floor.
inline constexpr int floor_solid = 4;
/// The disc of a nozzle that stands free. The liquid sticks to it, at a right angle.
inline constexpr int free_disc = -1;
inline constexpr int first_body = 6;
/// A solid's place in a list of all, which starts with the free disc.
PORTABLE constexpr int listed(int solid) { return solid - free_disc; }

/// No particle comes closer to a solid than this, in spacings.
inline constexpr float clearance = 0.25F;
/// Within this distance a particle feels a solid's pressure, and is kept out of it.
inline constexpr float guarded_distance = 1.5F;
/// What a flat solid adds to the density of the liquid's first layer at rest.
inline constexpr float first_layer_share = 0.15F;

/// The nearest place that is clear of the sides of a tank of this size.
PORTABLE inline Double3 within_tank(const Double3& size, const Double3& position) {
  const auto along = [&](int axis) { return clamped(position[axis], double{clearance}, size[axis] - clearance); };
  return {along(0), along(1), along(2)};
}

/// A particle near a solid. Lengths are in spacings.
struct Contact {
  int slot;
  int solid;
  float distance;                       ///< phi, negative inside
  float share;                          ///< psi: what the boundary particles give of the rest density
  Float3 normal;                        ///< into the liquid
  Float3 gradient;                      ///< of psi
  Float3 arm;                           ///< from a body's centre of mass to the particle
  Symmetric3<float> normal_moment;      ///< B_n
  Symmetric3<float> tangential_moment;  ///< B_t
  int nozzle = -1;                      ///< that the particle is in front of, if any

  PORTABLE bool is_with_body() const { return solid >= first_body; }
  PORTABLE int body() const { return solid - first_body; }
  /// With a nozzle that is not part of a body.
  PORTABLE bool is_with_fixture() const { return solid == free_disc || (nozzle >= 0 && !is_with_body()); }
  PORTABLE bool feels_pressure() const { return distance < guarded_distance; }
};

}  // namespace meniscus::sph
