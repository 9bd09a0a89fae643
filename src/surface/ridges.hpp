#pragma once

#include <optional>

#include "editor.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus {

// A wet chord that cuts off a solid's sharp edge has too little area, and so too much energy on a wettable solid. A
// contact line that passes over such a ridge therefore leaves vertices on it, and the remeshing keeps them there.

/// Whether a vertex is on a sharp convex edge of a solid.
bool is_on_ridge(const Editor& editor, const Surroundings& surroundings, int v, SolidId solid);

/// The place on the ridge that the chord between two vertices of a solid cuts off, if it cuts deep.
std::optional<Vec3> ridge_between(const Editor& editor, const Surroundings& surroundings, int a, int b, SolidId solid);
/// The same from their places on it, where edges should have some `target` length.
std::optional<Vec3> ridge_between(const Nearest& one, const Nearest& other, double target);

/// Splits a chord from a vertex of a contact line to the wet surface behind it, where that cuts off a ridge.
void leave_vertex_on_ridge(Editor& editor, const Surroundings& surroundings, int v);

/// If a wet edge passes through a wall to a vertex that has strayed to the far side, its middle on the liquid's side.
/// The nearest place might be on either, and strays would breed.
std::optional<Vec3> middle_before_wall(const Editor& editor, const Surroundings& surroundings, const Edge& edge);

}  // namespace meniscus
