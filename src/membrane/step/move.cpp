#include "membrane/step/stages.hpp"

#include <algorithm>
#include <utility>

namespace meniscus::membrane {
namespace {

// The limits on what a solve may add to the predicted move, in edges. The forces hold only for so short a move.
constexpr double longest_slide = 1.5;       // of a contact line, which at the tip of a sliver has no mass behind it
constexpr double longest_rough_move = 0.5;  // of a vertex where the mesh is crumpled

}  // namespace

// The new mean velocity over the step is D + (tau / dt) (v - D).
Scene move(const Equations& equations, const Answer& answer, const std::vector<RigidBody>& bodies) {
  const Kinematics& kinematics = equations.kinematics;
  const double tau = equations.step.weights.tau;
  const double dt = equations.step.weights.dt;
  const auto slide = [&](int v, Vertex& vertex) -> Vec3 {
    const Vec3& direction = kinematics.freedoms[v].direction;
    const double foreseen = kinematics.unknowns.own_mean_speed(v);
    const double longest = longest_slide * vertex.edge_length;
    const double surprise = std::clamp(tau * answer.speeds[v], -longest, longest);
    const double speed = equations.forces.lines().allowed(v, foreseen + surprise / dt);
    vertex.earlier_velocity = std::exchange(vertex.velocity, equations.inertias[v].expected + answer.changes[v]);
    vertex.mean_velocity = speed * direction;
    return dt * (speed - foreseen) * direction;
  };
  const auto correct = [&](int v, Vertex& vertex) -> Vec3 {
    if (!kinematics.freedoms[v].contact.is_dry()) return slide(v, vertex);
    const VertexInertia& inertia = equations.inertias[v];
    Vec3 surprise = inertia.expected + answer.changes[v] - inertia.mean_velocity;
    if (inertia.roughness > 0.0)
      surprise *= std::min(1.0, longest_rough_move * vertex.edge_length / (tau * surprise.norm()));
    vertex.earlier_velocity = std::exchange(vertex.velocity, inertia.mean_velocity + surprise);
    vertex.mean_velocity = inertia.mean_velocity + tau / dt * surprise;
    vertex.mean_velocity += inertia.roughness * (inertia.liquid - vertex.mean_velocity);
    return tau * surprise;
  };
  std::vector<Vec6> displacements = answer.body_motions;
  for (Vec6& displacement : displacements) displacement *= tau;
  Scene scene = kinematics.scene;
  move_scene(scene, equations.step.setup, displaced(bodies, displacements, equations.step.setup, equations.step.end),
             correct, dt);
  return scene;
}

}  // namespace meniscus::membrane
