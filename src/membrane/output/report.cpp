#include <algorithm>
#include <cmath>
#include <limits>

#include "membrane/droplets/droplets.hpp"
#include "membrane/output/results.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

constexpr double nowhere = -std::numeric_limits<double>::infinity();

/// The probe's value on the rank that holds its column, and `nowhere` on the others.
double read_probe(const Probe& probe, const State& state, const Case& setup) {
  // A probe may lie on a wall, and at a round number that the mesh's edges share. A tiny, uneven shift avoids both.
  const Vec3 shift = 1e-8 * setup.domain.spacing * Vec3(1.0, std::numbers::sqrt2, 1.0);
  const Bounds tank = setup.domain.bounds();
  const Vec3 point = probe.position.cwiseMax(tank.min()).cwiseMin(tank.max() - 2.0 * shift) + shift;
  if (state.grid.partition().owner(point) != state.grid.ranks().rank()) return nowhere;
  const Sounding sounding = sound(state.scene.surface.mesh(), point);
  if (probe.kind == Probe::Kind::height) {
    const Terrain* ground = setup.domain.terrain.get();
    if (sounding.top != nowhere) return std::max(sounding.top, tank.min().z());
    return ground != nullptr ? ground->height(probe.position.x(), probe.position.y()) : tank.min().z();
  }
  if (sounding.winding <= 0) return 0.0;
  return Stencil<2>(state.grid, state.grid.lattice().coordinates(point))(state.flow.pressure) +
         hydrostatic_pressure(setup, probe.position);
}

/// Zero if there is no liquid. Collective.
Bounds extent(const Surface& surface, const Mesh& spray) {
  Vec6 furthest = Vec6::Constant(nowhere);
  for (const int v : surface.owned_vertices()) {
    const Vec3& x = surface.mesh().vertices[v].position;
    furthest = furthest.cwiseMax(stacked(-x, x));
  }
  for (const Vertex& vertex : spray.vertices) furthest = furthest.cwiseMax(stacked(-vertex.position, vertex.position));
  surface.ranks().max_each({furthest.data(), 6});
  if (furthest[0] == nowhere) return {Vec3::Zero(), Vec3::Zero()};
  return {Vec3(-furthest.head<3>()), Vec3(furthest.tail<3>())};
}

/// Sums over the droplets.
struct SpraySums {
  double count = 0.0;
  double volume = 0.0;
  double area = 0.0;
  double energy = 0.0;  ///< kinetic, per density
  Vec3 moment = Vec3::Zero();
  double top_speed = 0.0;
};

/// Collective.
SpraySums sum_spray(const Scene& scene, const Mesh& spray) {
  SpraySums sums;
  for (const Droplet& droplet : scene.droplets) {
    sums.count += 1.0;
    sums.volume += droplet.volume;
    sums.energy += 0.5 * droplet.volume * droplet.velocity.squaredNorm();
    sums.moment += droplet.volume * droplet.position;
    sums.top_speed = std::max(sums.top_speed, droplet.velocity.norm());
  }
  for (const Triangle& triangle : spray.triangles) sums.area += area_vector(spray.positions(triangle)).norm();
  scene.surface.ranks().sum_each({&sums.count, 7});
  if (sums.count > 0.0) sums.top_speed = scene.surface.ranks().max(sums.top_speed);
  return sums;
}

}  // namespace

Report make_report(const State& state, const Case& setup) {
  const Scene& scene = state.scene;
  const Mesh spray = spray_mesh(scene.droplets);
  const SpraySums droplets = sum_spray(scene, spray);
  Piece all{droplets.volume, droplets.moment, droplets.area};
  for (const Piece& piece : measure_pieces(scene.surface, scene.volumes.size())) {
    all.volume += piece.volume;
    all.centroid += piece.volume * piece.centroid;
    all.free_area += piece.free_area;
    all.wet_area += piece.wet_area;
  }
  if (all.volume > 0.0) all.centroid /= all.volume;
  const Bounds bounds = extent(scene.surface, spray);

  Report report;
  report.diagnostics = {{"volume", all.volume},
                        {"kinetic_energy", state.summary.kinetic_energy + setup.liquid.density * droplets.energy},
                        {"potential_energy", 0.0 - setup.liquid.density * all.volume * setup.gravity.dot(all.centroid)},
                        {"max_speed", std::max(state.summary.max_speed, droplets.top_speed)},
                        {"com_x", all.centroid.x()},
                        {"com_y", all.centroid.y()},
                        {"com_z", all.centroid.z()},
                        {"min_x", bounds.min().x()},
                        {"max_x", bounds.max().x()},
                        {"min_y", bounds.min().y()},
                        {"max_y", bounds.max().y()},
                        {"min_z", bounds.min().z()},
                        {"max_z", bounds.max().z()},
                        {"iterations", static_cast<double>(state.iterations)},
                        {"surface_area", all.free_area},
                        {"wetted_area", all.wet_area},
                        {"pieces", static_cast<double>(scene.volumes.size()) + droplets.count}};
  for (const RigidBody& body : scene.bodies) {
    report.bodies.push_back({body.position, body.rotation, body.velocity.head<3>(), body.velocity.tail<3>(),
                             body.liquid_force.head<3>(), body.liquid_force.tail<3>()});
  }
  for (const Probe& probe : setup.probes) report.probes.push_back(read_probe(probe, state, setup));
  state.grid.ranks().max_each(report.probes);
  return report;
}

}  // namespace meniscus::membrane
