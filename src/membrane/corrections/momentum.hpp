#pragma once

#include "membrane/scene.hpp"

namespace meniscus::membrane {

/// Sets `scene.steering` to the uniform accelerations that bring the pieces halfway back to their target velocities in
/// a step, and moves the target velocities on to the step's end. The vertices must still have the velocities of its
/// start. Collective.
///
/// Along an axis on which no solid pushes it, a piece's momentum changes by its weight alone. The grid keeps that
/// only to first order where the surface joins, parts or is crumpled.
void steer_pieces(Scene& scene, const Case& setup, double dt);

}  // namespace meniscus::membrane
