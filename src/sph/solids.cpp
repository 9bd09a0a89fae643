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
          arm.cast<float>()};
}

// Two solids that meet would both stand in for the liquid behind their corner. So the shares join as
// 1 - prod (1 - share), and the gradients follow.
void discount_overlaps(std::span<Contact> contacts) {
  float unfilled = 1.0F;
  for (std::size_t c = 0; c < contacts.size(); ++c) {
    const float open = std::max(1.0F - contacts[c].share, 0.0F);
    contacts[c].share *= unfilled;
    contacts[c].gradient *= unfilled;
    for (Contact& earlier : contacts.first(c)) earlier.gradient *= open;
    unfilled *= open;
  }
}

}  // namespace

Solids::Solids(const Case& setup, double reach) : setup_(setup), reach_(reach) {
  if (setup.domain.terrain) ground_.emplace(setup.domain, reach);
  for (const Body& body : setup.bodies) layers_.try_emplace(body.shape.get(), *body.shape, setup.domain.spacing);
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
    if (contacts.size() > first + 1) discount_overlaps(std::span(contacts).subspan(first));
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
  if (place.distance < guarded_distance * spacing) density = layers_.at(body.shape.get()).density_at(local / spacing);
  density.gradient = body.rotation * density.gradient;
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

std::vector<double> contact_angles(const Case& setup, double time) {
  std::vector<double> angles;
  for (const Side& side : setup.domain.sides) angles.push_back(side.wetting.contact_angle(time));
  for (const Body& body : setup.bodies) angles.push_back(body.wetting.contact_angle(time));
  return angles;
}

bool is_slippery(const Case& setup, int solid) { return setup.wetting(SolidId::from_number(solid)).slip; }

}  // namespace meniscus::sph
