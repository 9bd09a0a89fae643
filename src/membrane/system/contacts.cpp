#include "membrane/system/contacts.hpp"

#include <algorithm>

namespace meniscus::membrane {
namespace {

/// Adds the force `bias` - `resistance` v, where v is the contact's unknown speed in the direction that `pick` takes
/// from each side.
template <class Pick>
void add_direction(BlockSystem& system, const SurfaceUnknowns& unknowns, const Collision& collision, Pick pick,
                   double bias, double resistance) {
  for (const Collision::Side& side : collision.sides) {
    const Terms speed = unknowns.of_body(side.body, pick(side));
    add_force(system, speed, bias);
    for (const Collision::Side& other : collision.sides) {
      add_resistance(system, speed, unknowns.of_body(other.body, pick(other)), resistance);
    }
  }
}

// Sliding friction is a drag that has Coulomb's force at the foreseen slip, and so can never reverse it.
void add_friction(BlockSystem& system, const SurfaceUnknowns& unknowns, const Collision& collision, double penalty,
                  double tau) {
  const double limit = collision.friction * collision.push;
  const bool holds = collision.grip.norm() < (1.0 - 1e-6) * limit;
  const double resistance = holds ? penalty : std::min(penalty, limit / collision.slip.norm());
  for (int t = 0; t < 2; ++t) {
    double bias = holds ? collision.grip[t] / tau : 0.0;
    for (const Collision::Side& side : collision.sides) {
      bias -= resistance * side.sliding[t].dot(unknowns.scene().bodies[side.body].mean_velocity);
    }
    add_direction(
        system, unknowns, collision, [t](const Collision::Side& side) { return side.sliding[t]; }, bias, resistance);
  }
}

}  // namespace

void add_contacts(BlockSystem& system, const SurfaceUnknowns& unknowns, const Outlook& outlook, double tau) {
  constexpr double hardness = 1e6;
  for (const Collision& collision : outlook.collisions) {
    system.note_penalty();
    double penalty = 0.0;
    for (const Collision::Side& side : collision.sides) {
      penalty = std::max(penalty, hardness * outlook.resistances[side.body]);
      // From a guess that broke the contact, the penalty's residual would hide all others.
      const int root = unknowns.linkages().root(side.body);
      for (int k = 0; k < 6; ++k) {
        for (const Term& term : unknowns.of_body(root, Vec6::Unit(k))) {
          system.guess(term.unknown, outlook.displacements[root][k] / tau);
        }
      }
    }
    add_direction(
        system, unknowns, collision, [](const Collision::Side& side) { return side.opening; },
        (collision.push - penalty * collision.gap) / tau, penalty);
    if (collision.friction > 0.0) add_friction(system, unknowns, collision, penalty, tau);
  }
}

}  // namespace meniscus::membrane
