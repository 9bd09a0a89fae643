#include "membrane/energy/energy.hpp"

#include "membrane/droplets/droplets.hpp"

namespace meniscus::membrane {
namespace {

std::array<const EnergyTerm*, 6> terms() {
  return {&tension_term(), &wetting_term(), &gravity_term(), &spring_term(), &gas_term(), &soap_term()};
}

}  // namespace

Stiffness::Stiffness(const Scene& scene)
    : along_solids(scene.surface.mesh().vertices.size(), 0.0),
      of_bodies(scene.bodies.size(), Mat6::Zero()),
      of_mounts(of_bodies) {
  const Mesh& mesh = scene.surface.mesh();
  across_triangles.reserve(std::ranges::count_if(mesh.triangles, &Triangle::is_free));
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    if (!mesh.triangles[t].is_free()) continue;
    across_triangles.push_back({t, area_vector(mesh.positions(mesh.triangles[t])), Mat3::Zero()});
  }
}

void add_pressure(const Mesh& mesh, const std::vector<double>& pressures, std::vector<Push>& forces) {
  for (const Triangle& triangle : mesh.triangles) {
    const Index3& v = triangle.corners;
    const Vec3 twelfth = area_vector(mesh.positions(triangle)) / 12.0;
    const double sum = pressures[v[0]] + pressures[v[1]] + pressures[v[2]];
    for (const int corner : v) forces[corner].add((sum + pressures[corner]) * twelfth, !triangle.is_free());
  }
}

Measures measure(const Case& setup, const Scene& scene) {
  const Mesh& mesh = scene.surface.mesh();
  const Vec3 apex = setup.domain.bounds().center();
  Measures measures{0.0, std::vector(SolidId::sides + scene.bodies.size(), 0.0)};
  double free_area = 0.0;
  double prisms = 0.0;  // three times the volume
  Vec3 moment = Vec3::Zero();
  for (const int t : scene.surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const Corners x = mesh.positions(triangle);
    const Vec3 area = area_vector(x);
    const double prism = area.dot(x[0] - apex);
    if (triangle.is_free()) {
      free_area += area.norm();
    } else {
      measures.wet_areas[triangle.solid.number()] += area.norm();
    }
    prisms += prism;
    moment += prism * (x[0] + x[1] + x[2] + apex);
  }
  measures.free_area = free_area;
  measures.volume = prisms / 3.0;
  measures.moment = moment / 12.0;
  for (const Droplet& droplet : scene.droplets) {
    measures.free_area += area_of(droplet);
    measures.volume += droplet.volume;
    measures.moment += droplet.volume * droplet.position;
  }
  return measures;
}

Energy find_energy(const Configuration& at, const Measures& measures) {
  Energy energy;
  for (const EnergyTerm* term : terms()) term->add_energy(at, measures, energy);
  return energy;
}

Forces find_forces(const Configuration& at, const std::vector<Freedom>& freedoms) {
  Forces forces(at.scene);
  for (const EnergyTerm* term : terms()) term->add_forces(at, freedoms, forces);
  return forces;
}

Stiffness find_stiffness(const Configuration& at, const std::vector<Freedom>& freedoms) {
  Stiffness stiffness(at.scene);
  for (const EnergyTerm* term : terms()) term->add_stiffness(at, freedoms, stiffness);
  return stiffness;
}

}  // namespace meniscus::membrane
