#pragma once

#include <map>
#include <vector>

#include "contact.hpp"
#include "ground.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/sph/boundary_layer.hpp"

namespace meniscus::sph {

/// The tank, the ground and the bodies, as the particles see them.
class Solids {
 public:
  /// Contacts are found within `reach` spacings.
  Solids(const Case& setup, double reach);

  /// Comes before `find_contacts`, whenever the particles have moved.
  void prepare(const ParticleSet& particles) {
    if (ground_) ground_->prepare(particles);
  }

  /// Lists, by particle, where a chunk comes near a solid. A particle's contacts with the tank come last.
  void find_contacts(const ParticleSet& particles, const Chunk& chunk, const std::vector<RigidBody>& bodies,
                     std::vector<Contact>& contacts) const;

 private:
  void touch_body(int slot, const Vec3& position, int index, const RigidBody& body,
                  std::vector<Contact>& contacts) const;
  void touch_ground(int slot, const Vec3& position, std::vector<Contact>& contacts) const;
  void touch_tank(int slot, const Vec3& position, std::vector<Contact>& contacts) const;

  const Case& setup_;
  double reach_;
  std::map<const Shape*, BoundaryLayer> layers_;
  std::optional<Ground> ground_;
};

/// Through the liquid, in radians, for each solid by its number.
std::vector<double> contact_angles(const Case& setup, double time);
bool is_slippery(const Case& setup, int solid);

}  // namespace meniscus::sph
