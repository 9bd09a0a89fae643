#pragma once

#include "solids.hpp"

// How particles find their contacts with the solids.

namespace meniscus::sph {

PORTABLE inline Contact make_contact(int slot, int solid, double distance, const Double3& normal,
                                     BoundaryDensity density, const Float3& arm = {}) {
  // A particle that is buried among boundary particles would blast its way out. It is eased out as it moves instead.
  if (distance < clearance) density = flat_density(clearance, normal);
  return {slot,
          solid,
          static_cast<float>(distance),
          static_cast<float>(density.value),
          normal.narrow(),
          density.gradient.narrow(),
          arm,
          density.normal_moment.narrow(),
          density.tangential_moment.narrow()};
}

PORTABLE inline void discount(Contact& contact, float factor) {
  contact.gradient = factor * contact.gradient;
  contact.normal_moment = contact.normal_moment.scaled(factor);
}

/// Two solids that meet would both stand in for the liquid behind their corner. So the shares join as
/// 1 - prod (1 - share), and the gradients follow.
PORTABLE inline void discount_overlaps(Contact* contacts, int count) {
  float unfilled = 1.0F;
  for (int c = 0; c < count; ++c) {
    const float open = lanes::positive_part(1.0F - contacts[c].share);
    contacts[c].share *= unfilled;
    discount(contacts[c], unfilled);
    for (int earlier = 0; earlier < c; ++earlier) discount(contacts[earlier], open);
    unfilled *= open;
  }
}

/// A particle in a gap of less than a spacing cannot make room, and its pressure would rise until it burst out. So the
/// two solids fade, and are gone when both are at the clearance.
PORTABLE inline void relieve_pinches(Contact* contacts, int count) {
  for (Contact* one = contacts; one < contacts + count; ++one) {
    for (Contact* other = contacts; other < one; ++other) {
      const float gap = one->distance + other->distance;
      if (gap >= 1.0F || one->normal.dot(other->normal) > -0.7F) continue;
      const float factor = lanes::positive_part(gap - 2.0F * clearance) / (1.0F - 2.0F * clearance);
      one->share *= factor;
      other->share *= factor;
      discount(*one, factor);
      discount(*other, factor);
    }
  }
}

PORTABLE inline double distance_to_side(int side, const Double3& size, const Double3& position) {
  return side % 2 == 0 ? position[side / 2] : size[side / 2] - position[side / 2];
}

/// Lists one particle's contacts, after those of earlier particles.
template <class Target, class List>
struct Toucher {
  const SolidsView<Target>& solids;
  int slot;
  Double3 position;
  List& contacts;
  int first = static_cast<int>(contacts.size());

  PORTABLE int count() const { return static_cast<int>(contacts.size()) - first; }

  PORTABLE void touch_all(IndexRange bodies) const {
    for (int b = bodies.first; b < bodies.last; ++b) touch_body(b);
    if (solids.has_ground) touch_ground();
    for (int side = 0; side < first_body; ++side) touch_side(side);
    for (int n = 0; n < solids.mouth_count; ++n) touch_nozzle(n);
    if (count() <= 1) return;
    relieve_pinches(contacts.data() + first, count());
    discount_overlaps(contacts.data() + first, count());
  }

  PORTABLE void touch_body(int index) const {
    const PlacedBody& body = solids.bodies[index];
    const Standoff place = solids.nearest(body, position, solids.reach);
    if (place.distance >= solids.reach) return;
    BoundaryDensity density;
    if (place.distance < guarded_distance) {
      const BoundaryDensity own = solids.shapes[body.shape].layer.density_at(body.to_body(position));
      density = {own.value, body.turn.of(own.gradient), body.turn.of(own.normal_moment),
                 body.turn.of(own.tangential_moment)};
    }
    contacts.push_back(make_contact(slot, first_body + index, place.distance, body.turn.of(place.normal.wide()),
                                    density, (position - body.centre).narrow()));
  }

  PORTABLE void touch_ground() const {
    const Standoff place = solids.ground.distances.nearest(position);
    if (place.distance >= solids.reach) return;
    const BoundaryDensity density =
        place.distance < guarded_distance ? solids.ground.layer.density_at(position) : BoundaryDensity{};
    contacts.push_back(make_contact(slot, floor_solid, place.distance, place.normal.wide(), density));
  }

  PORTABLE void touch_side(int side) const {
    const double distance = distance_to_side(side, solids.size, position);
    if (distance >= solids.reach || (side == floor_solid && solids.has_ground)) return;
    const Double3 normal = (side % 2 == 0 ? 1.0 : -1.0) * Double3::unit(side / 2);
    contacts.push_back(make_contact(slot, side, distance, normal, flat_density(distance, normal)));
  }

  // Particles enter at the clearance, a layer at a time. However far the newest layer has come, the nozzle stands in
  // for the next one, a spacing behind it.
  PORTABLE void touch_nozzle(int index) const {
    const Mouth& mouth = solids.mouths[index];
    if (mouth.carrier == free_disc) {
      const Standoff plug = mouth.nearest_on_plug(position);
      if (plug.distance >= guarded_distance) return;
      const Double3 normal = plug.normal.wide();
      contacts.push_back(make_contact(slot, free_disc, plug.distance, normal, flat_density(plug.distance, normal)));
    }
    const double height = mouth.height_of(position);
    if (height < 0.0 || height >= guarded_distance || mouth.distance_from_axis(position) > mouth.radius + 0.25) return;
    for (int c = first + count() - 1; c >= first; --c) {
      Contact& contact = contacts.data()[c];
      if (contact.solid != mouth.carrier) continue;
      const Double3 normal = contact.normal.wide();
      const double as_if_at = 0.5 + clamped(2.0 * (height - clearance - 0.75), 0.0, 1.0);
      contact = make_contact(slot, mouth.carrier, greater(contact.distance, clearance), normal,
                             flat_density(as_if_at, normal), contact.arm);
      contact.nozzle = index;
      return;
    }
  }
};

/// No fewer than the contacts that a particle will find.
template <class Target>
PORTABLE int most_contacts(const SolidsView<Target>& solids, const Double3& position) {
  int count = solids.has_ground && solids.ground.distances.nearest(position).distance < solids.reach;
  for (int b = 0; b < solids.body_count; ++b)
    count += solids.nearest(solids.bodies[b], position, solids.reach).distance < solids.reach;
  for (int side = 0; side < first_body; ++side) count += distance_to_side(side, solids.size, position) < solids.reach;
  for (int n = 0; n < solids.mouth_count; ++n)
    count += solids.mouths[n].nearest_on_plug(position).distance < guarded_distance;
  return count;
}

/// Lists, by particle, where a chunk comes near a solid.
template <class Target, class List>
PORTABLE void find_contacts(const SolidsView<Target>& solids, const ParticleView& particles,
                            const ChunkOn<Target>& chunk, List&& contacts) {
  IndexRange near_bodies = {0, solids.body_count};
  if (solids.body_count > 0) {
    Extent bounds;
    for (int i = chunk.first; i < chunk.last; ++i) bounds += {particles[i].position, particles[i].position};
    const auto is_far = [&](int b) { return !solids.bodies[b].extent.padded(solids.reach).meets(bounds); };
    while (near_bodies.size() > 0 && is_far(near_bodies.first)) ++near_bodies.first;
    while (near_bodies.size() > 0 && is_far(near_bodies.last - 1)) --near_bodies.last;
  }
  for (int i = chunk.first; i < chunk.last; ++i) {
    Toucher<Target, List>{solids, i, particles[i].position, contacts}.touch_all(near_bodies);
  }
}

}  // namespace meniscus::sph
