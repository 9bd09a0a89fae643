// Where a step's solution puts the surface and the bodies.

#include <algorithm>
#include <utility>

#include "membrane/step/corrector.hpp"

namespace meniscus::membrane {

// x = x^ + tau (v - D), and the new mean velocity is the mean velocity over the step, D + (tau / dt) (v - D).
Scene Corrector::corrected_scene() const {
  const double tau = weights_.tau;
  Scene scene = scene_;
  scene.steering.clear();
  std::vector<Vec6> displacements = answer_.body_motions;
  for (Vec6& displacement : displacements) displacement *= tau;
  const auto slide = [&](int v, Vertex& vertex) -> Vec3 {
    const double foreseen = unknowns_.own_mean_speed(v);
    // A line at the tip of a sliver has no mass behind it, and its forces hold only for a move shorter than an edge.
    const double surprise = std::clamp(tau * answer_.speeds[v], -1.5 * vertex.edge_length, 1.5 * vertex.edge_length);
    const double mean_velocity = conservative_.lines().allowed(v, foreseen + surprise / weights_.dt);
    vertex.earlier_velocity = std::exchange(vertex.velocity, inertias_[v].expected + change(v));
    vertex.mean_velocity = mean_velocity * freedoms_[v].direction;
    return weights_.dt * (mean_velocity - foreseen) * freedoms_[v].direction;
  };
  const auto correct = [&](int v, Vertex& vertex) -> Vec3 {
    if (!freedoms_[v].contact.is_dry()) return slide(v, vertex);
    Vec3 surprise = inertias_[v].expected + change(v) - inertias_[v].mean_velocity;
    // On a crumpled mesh the forces hold only for a move shorter than an edge.
    if (inertias_[v].roughness > 0.0) surprise *= std::min(1.0, 0.5 * vertex.edge_length / (tau * surprise.norm()));
    const Vec3 velocity = inertias_[v].mean_velocity + surprise;
    vertex.earlier_velocity = std::exchange(vertex.velocity, velocity);
    vertex.mean_velocity = inertias_[v].mean_velocity + tau / weights_.dt * surprise;
    vertex.mean_velocity += inertias_[v].roughness * (inertias_[v].liquid - vertex.mean_velocity);
    return tau * surprise;
  };
  move_scene(scene, setup_, displaced(bodies_, displacements, setup_, time_), correct, weights_.dt);
  return scene;
}

}  // namespace meniscus::membrane
