#include "meniscus/model/dry_cavities.hpp"

#include <fmt/format.h>

#include <optional>

#include "meniscus/core/error.hpp"
#include "meniscus/model/initial_liquid.hpp"

namespace meniscus {
namespace {

bool is_vessel(const Case& setup, std::size_t index, const RigidBody& body, const Cavities& cavities) {
  const Bounds room = body.bounds(1e-6 * setup.domain.spacing);
  std::optional<std::size_t> inside;
  std::optional<std::size_t> outside;
  for (std::size_t s = 0; s < setup.initial.size(); ++s) {
    const Bounds box = bounds_of(setup.initial[s], setup.domain.bounds());
    if (setup.initial[s].is_bubble || !room.intersects(box)) continue;
    (room.contains(box) && cavities.contain(body.to_body(box.center())) ? inside : outside) = s;
  }
  if (inside && outside) {
    throw InputError(
        fmt::format("initial.{}: lies in a sealed cavity of body \"{}\", which initial.{} would then fill too; start "
                    "that one clear of the body",
                    *inside, setup.bodies[index].name, *outside));
  }
  return inside.has_value();
}

}  // namespace

DryCavities::DryCavities(const Case& setup, const std::vector<RigidBody>& bodies) : bodies_(bodies) {
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    const RigidBody& body = bodies[b];
    const Cavities& cavities =
        of_shape_.try_emplace(body.shape.get(), body.shape, 0.5 * setup.domain.resolution(body.position)).first->second;
    of_body_.push_back(cavities.is_empty() || is_vessel(setup, b, body, cavities) ? nullptr : &cavities);
  }
}

}  // namespace meniscus
