#include <algorithm>

#include "membrane/energy/energy.hpp"

namespace meniscus::membrane {
namespace {

/// E = -(the integral of rho g . x dV) - (the sum of m g . X over the bodies). The liquid's weight acts as the
/// hydrostatic pressure on its boundary, so the grid sees no gravity.
class Gravity : public EnergyTerm {
 public:
  void add_energy(const Configuration& at, const Measures& measures, Energy& energy) const override {
    energy.potential -= at.setup.liquid.density * at.loads.gravity.dot(measures.moment);
    if (!at.scene.surface.ranks().is_root()) return;
    for (const RigidBody& body : at.scene.bodies) energy.bodies -= body.mass * at.loads.gravity.dot(body.position);
  }

  void add_forces(const Configuration& at, const std::vector<Freedom>&, Forces& forces) const override {
    const Mesh& mesh = at.scene.surface.mesh();
    std::vector<double> pressures;
    pressures.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) {
      pressures.push_back(hydrostatic_pressure(at.setup, at.loads.gravity, vertex.position));
    }
    add_pressure(mesh, pressures, forces.on_vertices);
    if (!at.scene.surface.ranks().is_root()) return;
    for (std::size_t b = 0; b < at.scene.bodies.size(); ++b) {
      forces.on_bodies[b].head<3>() += at.scene.bodies[b].mass * at.loads.gravity;
    }
  }

  // A free surface that rises lifts liquid. A body that sinks by a little displaces more by the area inside its
  // waterline, which is the shadow of its wet surface; the rule of the edges' middles is exact for that.
  void add_stiffness(const Configuration& at, const std::vector<Freedom>&, Stiffness& stiffness) const override {
    const auto weight = [&](const Vec3& area) { return -at.setup.liquid.density * at.loads.gravity.dot(area) / 3.0; };
    for (auto& [t, area, k] : stiffness.across_triangles) k.diagonal().array() += std::max(weight(area), 0.0);
    const Mesh& mesh = at.scene.surface.mesh();
    for (const int t : at.scene.surface.owned_triangles()) {
      if (!mesh.triangles[t].solid.is_body()) continue;
      const int b = mesh.triangles[t].solid.body();
      const Corners x = mesh.positions(mesh.triangles[t]);
      for (int i = 0; i < 3; ++i) {
        const Vec3 middle = 0.5 * (x[i] + x[(i + 1) % 3]);
        const Vec6 sinking = at.scene.bodies[b].outline_wrench(at.loads.gravity.normalized(), middle);
        stiffness.of_bodies[b] += weight(area_vector(x)) * sinking * sinking.transpose();
      }
    }
  }
};

}  // namespace

const EnergyTerm& gravity_term() {
  static const Gravity term;
  return term;
}

}  // namespace meniscus::membrane
