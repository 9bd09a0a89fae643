#include "membrane/droplets/droplets.hpp"
#include "membrane/energy/term.hpp"
#include "membrane/soap/tension_law.hpp"

namespace meniscus::membrane {
namespace {

/// E = the integral of g(c) dA, where the soap on each triangle stays on it. So the tension is sigma_0 less the surface
/// pressure, which the vertices hold.
class Soap : public EnergyTerm {
 public:
  void add_energy(const Configuration& at, const Measures&, Energy& energy) const override {
    if (!at.setup.surfactant) return;
    const TensionLaw law(*at.setup.surfactant, at.loads.tension);
    const Mesh& mesh = at.scene.surface.mesh();
    for (const int t : at.scene.surface.owned_triangles()) {
      const Triangle& triangle = mesh.triangles[t];
      if (triangle.is_free()) energy.surface += law.energy(triangle.soap, area_vector(mesh.positions(triangle)).norm());
    }
    for (const Droplet& droplet : at.scene.droplets) energy.surface += law.energy(droplet.soap, area_of(droplet));
  }

  // A vertex takes its own pressure times dA/dx. What its triangles have beyond that is Marangoni's stress.
  void add_forces(const Configuration& at, const std::vector<Freedom>& freedoms, Forces& forces) const override {
    if (!at.setup.surfactant) return;
    const Mesh& mesh = at.scene.surface.mesh();
    forces.marangoni.assign(mesh.vertices.size(), Vec3::Zero());
    for (const Triangle& triangle : mesh.triangles) {
      if (!triangle.is_free()) continue;
      const Corners gradients = area_gradients(mesh.positions(triangle));
      const double mean = mesh.mean(triangle, &Vertex::surface_pressure);
      for (int i = 0; i < 3; ++i) {
        const int v = triangle.corners[i];
        const Vec3 stress =
            tangential((mean - mesh.vertices[v].surface_pressure) * gradients[i], freedoms[v].free_area.normalized());
        forces.marangoni[v] += stress;
        forces.on_vertices[v].whole += mean * gradients[i] - stress;
      }
    }
  }

  // A curved film stretches as it moves along its normal. Its stiffness along the surface acts through `foresee_soap`.
  void add_stiffness(const Configuration& at, const std::vector<Freedom>& freedoms,
                     Stiffness& stiffness) const override {
    if (!at.setup.surfactant) return;
    const TensionLaw law(*at.setup.surfactant, at.loads.tension);
    const Mesh& mesh = at.scene.surface.mesh();
    for (auto& [t, area, k] : stiffness.across_triangles) {
      const Triangle& triangle = mesh.triangles[t];
      const Corners gradients = area_gradients(mesh.positions(triangle));
      double stretching = 0.0;
      for (int i = 0; i < 3; ++i) stretching += gradients[i].dot(freedoms[triangle.corners[i]].free_area.normalized());
      const double least_area = 0.01 * square(mesh.vertices[triangle.corners[0]].edge_length);
      k.diagonal().array() += law.modulus(mesh.mean(triangle, &Vertex::coverage)) * square(stretching) /
                              (3.0 * std::max(area.norm(), least_area));
    }
  }
};

}  // namespace

const EnergyTerm& soap_term() {
  static const Soap term;
  return term;
}

}  // namespace meniscus::membrane
