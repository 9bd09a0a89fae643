#pragma once

#include <map>
#include <vector>

#include "contact.hpp"
#include "ground.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/sph/boundary_layer.hpp"
#include "nozzles.hpp"

namespace meniscus::sph {

/// The tank, the ground, the bodies and the nozzles, as the particles see them.
class Solids {
 public:
  /// Contacts are found within `reach` spacings.
  Solids(const Case& setup, double reach);

  /// Comes before `find_contacts`, whenever the particles have moved.
  void prepare(const ParticleSet& particles, const std::vector<RigidBody>& bodies);

  /// Lists, by particle, where a chunk comes near a solid.
  void find_contacts(const ParticleSet& particles, const Chunk& chunk, const std::vector<RigidBody>& bodies,
                     std::vector<Contact>& contacts) const;

  const BoundaryLayer& layer_of(const RigidBody& body) const { return layers_.at(body.shape.get()); }

 private:
  void touch_body(int slot, const Vec3& position, int index, const RigidBody& body,
                  std::vector<Contact>& contacts) const;
  void touch_ground(int slot, const Vec3& position, std::vector<Contact>& contacts) const;
  void touch_tank(int slot, const Vec3& position, std::vector<Contact>& contacts) const;
  /// The particle's other contacts are those from `first` on.
  void touch_nozzle(int slot, const Vec3& position, int index, std::size_t first, std::vector<Contact>& contacts) const;

  const Case& setup_;
  double reach_;
  std::map<const Shape*, BoundaryLayer> layers_;
  std::optional<Ground> ground_;
  std::vector<Mouth> mouths_;
};

/// What follows from each solid's contact angle at some time.
template <class Value>
class BySolid {
 public:
  BySolid() = default;
  /// `from_angle` is given the angle through the liquid, in radians.
  template <class FromAngle>
  BySolid(const Case& setup, double time, const FromAngle& from_angle) : values_{from_angle(pi / 2)} {
    for (const Side& side : setup.domain.sides) values_.push_back(from_angle(side.wetting.contact_angle(time)));
    for (const Body& body : setup.bodies) values_.push_back(from_angle(body.wetting.contact_angle(time)));
  }

  const Value& operator[](int solid) const { return values_[solid - free_disc]; }

 private:
  std::vector<Value> values_;
};

bool is_slippery(const Case& setup, int solid);

}  // namespace meniscus::sph
