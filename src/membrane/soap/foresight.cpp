#include "membrane/soap/foresight.hpp"

#include <algorithm>
#include <cmath>

#include "membrane/soap/diffusion.hpp"
#include "membrane/soap/tension_law.hpp"

namespace meniscus::membrane {
namespace {

/// At the owned vertices: the coverage at the end of the step, were there no forces.
std::vector<double> coasting_coverage(const Mesh& mesh, const StepWeights& weights) {
  constexpr double most_strain = 0.5;
  std::vector<double> stretches(mesh.vertices.size(), 0.0);
  for (const Triangle& triangle : mesh.triangles) {
    if (!triangle.is_free()) continue;
    const Corners gradients = area_gradients(mesh.positions(triangle));
    double growth = 0.0;
    for (int i = 0; i < 3; ++i) {
      const Vertex& corner = mesh.vertices[triangle.corners[i]];
      growth += weights.tau *
                gradients[i].dot(weights.inertial(corner.velocity, corner.earlier_velocity) - corner.mean_velocity);
    }
    for (const int v : triangle.corners) stretches[v] += growth / 3.0;
  }
  std::vector<double> coverage = lumped_areas(mesh);
  for (std::size_t v = 0; v < coverage.size(); ++v) {
    if (coverage[v] == 0.0) continue;
    coverage[v] =
        mesh.vertices[v].coverage * std::exp(-std::clamp(stretches[v] / coverage[v], -most_strain, most_strain));
  }
  return coverage;
}

// A film of modulus E smooths a ripple of its coverage by the factor 1 + l^2 k^2 within the step. While it drags a
// layer of depth d along, l^2 = tau^2 E / (rho d). Ripples shorter than that layer creep, by the factor 1 + k tau E /
// (2 mu), which twice that length bounds; so do longer ones in liquid of less `thickness`, but sooner.
double squared_reach(double modulus, double cell, double thickness, const Step& step) {
  constexpr double least_depth = 0.25;  // cells: that of the faces under a vertex
  const Liquid& liquid = step.setup.liquid;
  const double tau = step.weights.tau;
  const double layer = std::sqrt(tau * liquid.viscosity / liquid.density);
  const double inertial =
      square(tau) * modulus / (liquid.density * std::max(std::min(layer, thickness), least_depth * cell));
  if (layer < least_depth * cell) return inertial;
  return std::min(inertial, square(tau * modulus / liquid.viscosity * std::max(layer / thickness, 1.0)));
}

}  // namespace

void foresee_soap(Scene& predicted, const Step& step) {
  const auto timed = step.timers.time("soap");
  const TensionLaw law(*step.setup.surfactant, step.loads.tension);
  const Mesh& mesh = predicted.surface.mesh();
  const std::vector<Piece> pieces = measure_pieces(predicted.surface, predicted.volumes.size());
  const std::vector<double> coverage =
      diffused(predicted.surface, coasting_coverage(mesh, step.weights), [&](const Triangle& triangle) {
        double most = 0.0;
        for (const int v : triangle.corners) most = std::max(most, mesh.vertices[v].coverage);
        const Vertex& corner = mesh.vertices[triangle.corners[0]];
        const Piece& piece = pieces[corner.piece];
        return squared_reach(law.modulus(most), step.setup.domain.resolution(corner.position),
                             piece.volume / piece.free_area, step);
      });
  predicted.surface.change_vertices(
      [&](int v, Vertex& vertex) { vertex.surface_pressure = static_cast<float>(law.pressure(coverage[v])); });
}

}  // namespace meniscus::membrane
