#pragma once

#include "membrane/scene.hpp"

namespace meniscus::membrane {

/// Whether to look for the air's ways out even if no sheet of the surface has joined or parted.
enum class Search { if_sheets_changed, always };

/// Finds the pockets of air anew, after edits of the mesh. Air that has just been enclosed has the `ambient` pressure.
/// Pockets that join or part keep their gas, and what is left of one that vents keeps its pressure. Returns the volume
/// of those that it dropped as too small for the mesh. Collective.
double trap_air(Scene& scene, const Case& setup, double ambient, Search search = Search::if_sheets_changed);

/// Whether some body has gone far enough, in a move, that it may have opened or closed a way between two sheets.
bool may_have_moved_a_lid(const std::vector<RigidBody>& before, const Scene& after, const Domain& domain);

}  // namespace meniscus::membrane
