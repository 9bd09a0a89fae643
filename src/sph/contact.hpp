#pragma once

#include "meniscus/core/solid_id.hpp"
#include "meniscus/particles/particle_set.hpp"

namespace meniscus::sph {

using Mat3f = Eigen::Matrix3f;

inline Symmetric3<float> symmetric_of(const Mat3f& m) {
  return {{m(0, 0), m(1, 1), m(2, 2)}, {m(1, 2), m(0, 2), m(0, 1)}};
}

// Solids go by the number of their SolidId. The ground counts as the floor.
inline constexpr int floor_solid = tank_floor.number();
/// The disc of a nozzle that stands free. The liquid sticks to it, at a right angle.
inline constexpr int free_disc = no_solid.number();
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
  float distance;                       ///< phi, negative inside
  float share;                          ///< psi: what the boundary particles give of the rest density
  Vec3f normal;                         ///< into the liquid
  Vec3f gradient;                       ///< of psi
  Vec3f arm;                            ///< from a body's centre of mass to the particle
  Symmetric3<float> normal_moment;      ///< B_n
  Symmetric3<float> tangential_moment;  ///< B_t
  int nozzle = -1;                      ///< that the particle is in front of, if any

  bool is_with_body() const { return solid >= first_body; }
  int body() const { return solid - first_body; }
  /// With a nozzle that is not part of a body.
  bool is_with_fixture() const { return solid == free_disc || (nozzle >= 0 && !is_with_body()); }
  bool feels_pressure() const { return distance < guarded_distance; }
};

}  // namespace meniscus::sph
