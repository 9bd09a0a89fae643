#include "contacts.hpp"

#include <algorithm>

#include "meniscus/bodies/collision.hpp"

namespace meniscus {

void add_contacts(BlockSystem& system, const SurfaceUnknowns& unknowns, const Bounds& tank, std::vector<Vec6> expected,
                  double tau, const std::vector<double>& resistance) {
  constexpr double hardness = 1e6;
  if (!system.numbering().ranks().is_root()) return;
  for (const Collision& collision : limit_displacements(unknowns.scene().bodies, tank, expected)) {
    double penalty = 0.0;
    for (const Collision::Side& side : collision.sides) penalty = std::max(penalty, hardness * resistance[side.body]);
    for (const Collision::Side& side : collision.sides) {
      const Terms opening = unknowns.of_body(side.body, side.opening);
      add_force(system, opening, -penalty * std::max(collision.gap, 0.0) / tau);
      for (const Collision::Side& other : collision.sides) {
        add_resistance(system, opening, unknowns.of_body(other.body, other.opening), penalty);
      }
    }
  }
}

}  // namespace meniscus
