#include "solids.hpp"

#include <algorithm>
#include <span>

namespace meniscus::sph {
namespace {

Contact make_contact(int slot, int solid, double distance, const Vec3& normal, BoundaryDensity density,
                     const Vec3& arm = Vec3::Zero()) {
  // A particle that is buried among boundary particles would blast its way out. It is eased out as it moves instead.
  if (distance < clearance) density = BoundaryLayer::flat_density(clearance, normal);
  return {slot,
          solid,
          static_cast<float>(distance),
          static_cast<float>(density.value),
          normal.cast<float>(),
          density.gradient.cast<float>(),
          arm.cast<float>(),
          symmetric_of(density.normal_moment.cast<float>()),
          symmetric_of(density.tangential_moment.cast<float>())};
}

void discount(Contact& contact, float factor) {
  contact.gradient *= factor;
  contact.normal_moment = contact.normal_moment.scaled(factor);
}

// Two solids that meet would both stand in for the liquid behind their corner. So the shares join as
// 1 - prod (1 - share), and the gradients follow.
void discount_overlaps(std::span<Contact> contacts) {
  float unfilled = 1.0F;
  for (std::size_t c = 0; c < contacts.size(); ++c) {
    const float open = std::max(1.0F - contacts[c].share, 0.0F);
    contacts[c].share *= unfilled;
    discount(contacts[c], unfilled);
    for (Contact& earlier : contacts.first(c)) discount(earlier, open);
    unfilled *= open;
  }
}

// A particle in a gap of less than a spacing cannot make room, and its pressure would rise until it burst out. So the
// two solids fade, and are gone when both are at the clearance.
void relieve_pinches(std::span<Contact> contacts) {
  for (std::size_t c = 0; c < contacts.size(); ++c) {
    for (Contact& earlier : contacts.first(c)) {
      const float gap = contacts[c].distance + earlier.distance;
      if (gap >= 1.0F || contacts[c].normal.dot(earlier.normal) > -0.7F) continue;
      const float factor = std::max(gap - 2.0F * clearance, 0.0F) / (1.0F - 2.0F * clearance);
      for (Contact* contact : {&contacts[c], &earlier}) {
        contact->share *= factor;
        discount(*contact, factor);
      }
    }
  }
}

}  // namespace

Solids::Solids(const Case& setup, double reach) : setup_(setup), reach_(reach) {
  if (setup.domain.terrain) ground_.emplace(setup.domain, reach);
  for (const Body& body : setup.bodies) layers_.try_emplace(body.shape.get(), *body.shape, setup.domain.spacing);
}

void Solids::prepare(const ParticleSet& particles, const std::vector<RigidBody>& bodies) {
  if (ground_) ground_->prepare(particles);
  mouths_.clear();
  for (const Nozzle& nozzle : setup_.nozzles) mouths_.emplace_back(setup_, nozzle, bodies);
}

void Solids::find_contacts(const ParticleSet& particles, const Chunk& chunk, const std::vector<RigidBody>& bodies,
                           std::vector<Contact>& contacts) const {
  const Domain& domain = setup_.domain;
  Bounds bounds;
  for (int i = chunk.first; i < chunk.last && !bodies.empty(); ++i)
    bounds.extend(in_tank(domain, particles[i].position));
  std::vector<int> near_bodies;
  for (int b = 0; b < std::ssize(bodies); ++b) {
    const double gap = bounds.exteriorDistance(bodies[b].position) - bodies[b].outer_radius();
    if (gap < (reach_ + 1.0) * domain.spacing) near_bodies.push_back(b);
  }
  contacts.clear();
  for (int i = chunk.first; i < chunk.last; ++i) {
    const Vec3& position = particles[i].position;
    const std::size_t first = contacts.size();
    for (const int b : near_bodies) touch_body(i, position, b, bodies[b], contacts);
    if (ground_) touch_ground(i, position, contacts);
    touch_tank(i, position, contacts);
    for (int n = 0; n < std::ssize(mouths_); ++n) touch_nozzle(i, position, n, first, contacts);
    if (contacts.size() <= first + 1) continue;
    relieve_pinches(std::span(contacts).subspan(first));
    discount_overlaps(std::span(contacts).subspan(first));
  }
}

void Solids::touch_body(int slot, const Vec3& position, int index, const RigidBody& body,
                        std::vector<Contact>& contacts) const {
  const double spacing = setup_.domain.spacing;
  const Vec3 point = in_tank(setup_.domain, position);
  if (body.distance(point, reach_ * spacing) >= reach_ * spacing) return;
  const Vec3 local = body.to_body(point);
  const Nearest place = body.shape->nearest(local);
  BoundaryDensity density;
  if (place.distance < guarded_distance * spacing) {
    density = layer_of(body).density_at(local / spacing).rotated(body.rotation.toRotationMatrix());
  }
  contacts.push_back(make_contact(slot, first_body + index, place.distance / spacing, body.rotation * place.normal,
                                  density, (point - body.position) / spacing));
}

void Solids::touch_ground(int slot, const Vec3& position, std::vector<Contact>& contacts) const {
  const std::optional<Ground::Place> place = ground_->nearest(position);
  if (!place) return;
  const BoundaryDensity density =
      place->distance < guarded_distance ? ground_->layer().density_at(position) : BoundaryDensity{};
  contacts.push_back(make_contact(slot, floor_solid, place->distance, place->normal.cast<double>(), density));
}

void Solids::touch_tank(int slot, const Vec3& position, std::vector<Contact>& contacts) const {
  for (int side = 0; side < first_body; ++side) {
    const int axis = side / 2;
    const bool is_below = side % 2 == 0;
    const double distance = is_below ? position[axis] : setup_.domain.cells[axis] - position[axis];
    if (distance >= reach_ || (side == floor_solid && ground_)) continue;
    const Vec3 normal = (is_below ? 1.0 : -1.0) * Vec3::Unit(axis);
    contacts.push_back(make_contact(slot, side, distance, normal, BoundaryLayer::flat_density(distance, normal)));
  }
}

// Particles enter at the clearance, a layer at a time. However far the newest layer has come, the nozzle stands in for
// the next one, a spacing behind it.
void Solids::touch_nozzle(int slot, const Vec3& position, int index, std::size_t first,
                          std::vector<Contact>& contacts) const {
  const Mouth& mouth = mouths_[index];
  const int carrier = setup_.nozzles[index].carrier.number();
  if (carrier == free_disc) {
    const Nearest plug = mouth.nearest_on_plug(position);
    if (plug.distance >= guarded_distance) return;
    contacts.push_back(make_contact(slot, free_disc, plug.distance, plug.normal,
                                    BoundaryLayer::flat_density(plug.distance, plug.normal)));
  }
  const double height = mouth.height_of(position);
  if (height < 0.0 || height >= guarded_distance || mouth.distance_from_axis(position) > mouth.radius() + 0.25) return;
  const auto contact = std::ranges::find(contacts.rbegin(), contacts.rend() - first, carrier, &Contact::solid);
  if (contact == contacts.rend() - first) return;
  const Vec3 normal = contact->normal.cast<double>();
  const double as_if_at = 0.5 + std::clamp(2.0 * (height - clearance - 0.75), 0.0, 1.0);
  *contact = make_contact(slot, carrier, std::max(contact->distance, clearance), normal,
                          BoundaryLayer::flat_density(as_if_at, normal), contact->arm.cast<double>());
  contact->nozzle = index;
}

bool is_slippery(const Case& setup, int solid) {
  return solid != free_disc && setup.wetting(SolidId::from_number(solid)).slip;
}

}  // namespace meniscus::sph
