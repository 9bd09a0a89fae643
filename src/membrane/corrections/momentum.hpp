#pragma once

#include "membrane/scene.hpp"
#include "membrane/step/step.hpp"

namespace meniscus::membrane {

/// Before the prediction: finds by how much each piece is slower than its target. Collective.
void measure_shortfalls(Scene& scene);

/// Returns the uniform accelerations that bring the pieces halfway back to their target velocities in a step, and moves
/// the targets on to the step's end. The vertices must still have the velocities of its start. Collective.
///
/// Along an axis on which no solid pushes it, a piece's momentum changes by its weight alone. The grid keeps that
/// only to first order where the surface joins, parts or is crumpled.
std::vector<Vec3> steer_pieces(Scene& scene, const Step& step);

}  // namespace meniscus::membrane
