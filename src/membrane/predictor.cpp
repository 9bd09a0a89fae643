#include "predictor.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/bodies/collision.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

Impact collide(std::vector<RigidBody>& bodies, const Bounds& tank, double dt) {
  std::vector<Vec6> displacements;
  displacements.reserve(bodies.size());
  for (const RigidBody& body : bodies) displacements.emplace_back(dt * body.drift);
  Impact impact = Impact::none;
  if (limit_displacements(bodies, tank, displacements).empty()) return impact;
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    const Vec6 lost = dt * bodies[b].drift - displacements[b];
    if (bodies[b].reach_of(lost) > 0.01 * skin(bodies[b])) impact = Impact::happened;
    bodies[b].drift -= lost / dt;
  }
  return impact;
}

/// So many that neighbours move under 0.3 edges against each other in each, within reason.
int count_substeps(const Surface& surface, double dt) {
  constexpr double most = 12.0;
  const Mesh& mesh = surface.mesh();
  double rate = 0.0;
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    for (int i = 0; i < 3; ++i) {
      const Vertex& a = mesh.vertices[triangle.corners[i]];
      const Vertex& b = mesh.vertices[triangle.corners[(i + 1) % 3]];
      rate = std::max(rate, (a.drift - b.drift).squaredNorm() / square(0.3 * a.edge_length));
    }
  }
  return static_cast<int>(std::clamp(std::ceil(dt * std::sqrt(surface.ranks().max(rate))), 1.0, most));
}

double count_triangles(const Surface& surface) {
  return surface.ranks().sum(static_cast<double>(surface.owned_triangles().size()));
}

}  // namespace

Impact predict(Scene& scene, const Case& setup, double dt, Timers& timers) {
  const auto predicting = timers.time("predict");
  const Impact impact = collide(scene.bodies, setup.domain.bounds(), dt);
  const int substeps = count_substeps(scene.surface, dt);
  const double h = dt / substeps;
  const double most_triangles = 1.5 * count_triangles(scene.surface) + 5000.0;  // only a tangle grows so fast
  for (int substep = 0; substep < substeps; ++substep) {
    std::vector<RigidBody> bodies = scene.bodies;
    for (RigidBody& body : bodies) body.displace(h * body.drift);
    move_scene(
        scene, setup, bodies, [&](int, Vertex& vertex) -> Vec3 { return h * vertex.drift; }, h);
    const auto remeshing = timers.time("remesh");
    repair_surface(scene, setup);
    if (count_triangles(scene.surface) > most_triangles) {
      throw StepError("the surface tangles near " + fastest_place(scene.surface));
    }
  }
  return impact;
}

}  // namespace meniscus
