#pragma once

#include <vector>

#include "sections.hpp"

namespace meniscus::input {

/// A body may start this share of a cell inside a wall or another body, so that rounded positions can touch.
inline constexpr double touching_tolerance = 0.01;

/// The body that carries the motion of the jointed group of `body`: itself, unless it is attached.
std::size_t root_of(const std::vector<Body>& bodies, std::size_t body);
/// Whether nothing can accelerate the body.
bool is_driven(const std::vector<Body>& bodies, std::size_t body);

/// Notes the mirrors on which a body has its centre, and locks it to them. Fails if a free body there is not its own
/// image, or is to leave them. A driven one is then a mere obstacle.
void place_on_mirrors(const Entry& entry, Body& body, bool is_driven, const Domain& domain);

/// Fails if a body starts outside the tank or inside another solid.
void check_placement(const std::vector<Entry>& entries, const std::vector<Body>& bodies, const Domain& domain);

/// A free body that spans the tank belongs to a plane problem. It neither moves along that axis nor tilts off it, and
/// only its part inside the tank has mass.
void confine_to_plane(Body& body, const Domain& domain);

}  // namespace meniscus::input
