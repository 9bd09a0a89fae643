// Where a step's solution puts the surface and the bodies.

#include <algorithm>
#include <utility>

#include "corrector.hpp"

namespace meniscus {

// x = x^ + tau (v - D), and the new drift is the mean velocity over the step, D + (tau / dt) (v - D).
Scene Corrector::corrected_scene() const {
  const double tau = weights_.tau;
  Scene scene = scene_;
  scene.steering.clear();
  std::vector<Vec6> displacements = answer_.body_motions;
  for (Vec6& displacement : displacements) displacement *= tau;
  const auto slide = [&](int v, Vertex& vertex) -> Vec3 {
    const double foreseen = unknowns_.own_drift(v);
    // A line at the tip of a sliver has no mass behind it, and its forces hold only for a move shorter than an edge.
    const double surprise = std::clamp(tau * answer_.speeds[v], -1.5 * vertex.edge_length, 1.5 * vertex.edge_length);
    const double drift = statics_.lines().allowed(v, foreseen + surprise / weights_.dt);
    vertex.earlier_velocity = std::exchange(vertex.velocity, film_[v].expected + change(v));
    vertex.drift = drift * freedoms_[v].direction;
    return weights_.dt * (drift - foreseen) * freedoms_[v].direction;
  };
  const auto correct = [&](int v, Vertex& vertex) -> Vec3 {
    if (!freedoms_[v].contact.is_dry()) return slide(v, vertex);
    Vec3 surprise = film_[v].expected + change(v) - film_[v].drift;
    // On a crumpled mesh the forces hold only for a move shorter than an edge.
    if (film_[v].roughness > 0.0) surprise *= std::min(1.0, 0.5 * vertex.edge_length / (tau * surprise.norm()));
    const Vec3 velocity = film_[v].drift + surprise;
    vertex.earlier_velocity = std::exchange(vertex.velocity, velocity);
    vertex.drift = film_[v].drift + tau / weights_.dt * surprise;
    vertex.drift += film_[v].roughness * (film_[v].liquid - vertex.drift);
    return tau * surprise;
  };
  move_scene(scene, setup_, displaced(bodies_, displacements, setup_, time_), correct, weights_.dt);
  return scene;
}

}  // namespace meniscus
