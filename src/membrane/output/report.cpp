#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "membrane/droplets/droplets.hpp"
#include "membrane/ledger/body_work.hpp"
#include "membrane/output/results.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

constexpr double nowhere = -std::numeric_limits<double>::infinity();

/// For a point on a body's face or on the ground, a place just off it and its normal. Otherwise the point, and zero.
std::pair<Vec3, Vec3> off_solids(const Vec3& point, const Scene& scene, const Case& setup) {
  const double rounding = 0.01 * setup.domain.spacing;  // of a position that is meant to be on the face
  const Solids solids(setup, scene.bodies);
  Nearest face = solids.nearest(tank_floor, point);
  if (!setup.domain.terrain) face.distance = HUGE_VAL;
  solids.visit_bodies(point, setup.domain.spacing, [&](int b) {
    const Nearest nearest = solids.nearest(SolidId::of_body(b), point);
    if (nearest.distance < face.distance) face = nearest;
  });
  if (face.distance < -rounding || face.distance > setup.domain.spacing) return {point, Vec3::Zero()};
  // The chords of a concave face stand off from it.
  const double clearance = rounding + std::max(-face.curvature.trace(), 0.0) * square(setup.domain.spacing) / 4.0;
  return {point + std::max(std::min(clearance, 0.5 * setup.domain.spacing) - face.distance, 0.0) * face.normal,
          face.normal};
}

/// Trilinear. Where a thin wall parts a cell, it takes the part that lies towards `side`.
double pressure_at(const Vec3& point, const Vec3& side, const State& state) {
  const Vec3 place = state.grid.lattice().coordinates(point);
  const Eigen::Vector3i base = place.array().floor().cast<int>();
  double pressure = 0.0;
  for (int c = 0; c < 8; ++c) {
    const Index3 corner = corner_of({base[0], base[1], base[2]}, c);
    const Index3 cell = state.grid.clamped(corner);
    const std::optional<OneSidedValue> part = state.flow.one_sided.find(cell, OneSidedValue::pressure, side);
    const double weight = (1.0 - (place - to_vector(corner)).array().abs()).prod();
    pressure += weight * (part ? part->latest : state.flow.pressure[state.grid.index(cell)]);
  }
  return pressure;
}

/// The probe's value on the rank that holds its column, and `nowhere` on the others.
double read_probe(const Probe& probe, const State& state, const Case& setup) {
  // A probe may lie on a wall, and at a round number that the mesh's edges share. A tiny, uneven shift avoids both.
  const Vec3 shift = 1e-8 * setup.domain.spacing * Vec3(1.0, std::numbers::sqrt2, 1.0);
  const Bounds tank = setup.domain.bounds();
  const Vec3 point = probe.position.cwiseMax(tank.min()).cwiseMin(tank.max() - 2.0 * shift) + shift;
  if (state.grid.partition().owner(point) != state.grid.ranks().rank()) return nowhere;
  if (probe.kind == Probe::Kind::height) {
    const Sounding sounding = sound(state.scene.surface.mesh(), point);
    const Terrain* ground = setup.domain.terrain.get();
    if (sounding.top != nowhere) return std::max(sounding.top, tank.min().z());
    return ground != nullptr ? ground->height(probe.position.x(), probe.position.y()) : tank.min().z();
  }
  const auto [place, side] = off_solids(point, state.scene, setup);
  if (sound(state.scene.surface.mesh(), place).winding <= 0) return 0.0;
  return pressure_at(point, side, state) + hydrostatic_pressure(setup, setup.gravity(0.0), probe.position);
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

/// `energy` is this rank's part. Collective.
void add_ledger(const State& state, Energy energy, std::vector<Diagnostic>& diagnostics) {
  state.grid.ranks().sum_each({&energy.surface, 3});
  const Ledger& ledger = state.ledger;
  diagnostics.insert(diagnostics.end(), {{"surface_energy", energy.surface},
                                         {"body_energy", energy.bodies + kinetic_energy(state.scene.bodies)},
                                         {"dissipated", ledger.dissipated},
                                         {"work", ledger.work},
                                         {"volume_correction", ledger.volume_correction},
                                         {"rejected_steps", ledger.rejected_steps}});
  for (std::size_t c = 0; c < correction_count; ++c) {
    diagnostics.push_back({"by_" + std::string(correction_names[c]), ledger.corrections[c]});
  }
}

/// This rank's part of the length of each body's contact line.
std::vector<double> line_lengths(const Scene& scene) {
  const Mesh& mesh = scene.surface.mesh();
  const std::vector<Contact> contacts = mesh.contacts();
  std::set<std::array<int, 2>> free_sides;
  for (const Triangle& triangle : mesh.triangles) {
    for (int i = 0; i < 3 && triangle.is_free(); ++i) {
      const Index3 v = triangle.from(triangle.corners[i]);
      if (contacts[v[0]].body() >= 0 && contacts[v[1]].body() >= 0) free_sides.insert({v[0], v[1]});
    }
  }
  std::vector<double> lengths(scene.bodies.size(), 0.0);
  for (const int t : scene.surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    for (int i = 0; i < 3 && triangle.solid.is_body(); ++i) {
      const Index3 v = triangle.from(triangle.corners[i]);
      if (!contacts[v[0]].free || !free_sides.contains({v[1], v[0]})) continue;
      lengths[triangle.solid.body()] += (mesh.vertices[v[1]].position - mesh.vertices[v[0]].position).norm();
    }
  }
  return lengths;
}

/// Collective.
std::vector<BodyReport> report_bodies(const Scene& scene, const Measures& measures) {
  const std::size_t count = scene.bodies.size();
  if (count == 0) return {};
  std::vector<double> sums = line_lengths(scene);
  sums.insert(sums.end(), measures.wet_areas.begin() + SolidId::sides, measures.wet_areas.end());
  scene.surface.ranks().sum_each(sums);
  std::vector<BodyReport> reports;
  for (std::size_t b = 0; b < count; ++b) {
    const RigidBody& body = scene.bodies[b];
    const Vec3 force = body.liquid_force.head<3>();
    std::vector<Diagnostic> more;
    const auto add = [&](const std::string& part, const Vec3& value) {
      more.insert(more.end(), {{"fx_" + part, value.x()}, {"fy_" + part, value.y()}, {"fz_" + part, value.z()}});
    };
    add("capillary", body.capillary_force);
    add("pressure", force - body.capillary_force - body.viscous_force);
    add("viscous", body.viscous_force);
    more.insert(more.end(), {{"wetted_area", sums[count + b]}, {"line_length", sums[b]}});
    reports.push_back({body.position, body.rotation, body.velocity.head<3>(), body.velocity.tail<3>(), force,
                       body.liquid_force.tail<3>(), more});
  }
  return reports;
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
  report.diagnostics = {
      {"volume", all.volume},
      {"kinetic_energy", state.summary.kinetic_energy + setup.liquid.density * droplets.energy},
      {"potential_energy", 0.0 - setup.liquid.density * all.volume * setup.gravity(0.0).dot(all.centroid)},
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
  const Loads loads = loads_at(setup, state.time);
  const Measures measures = measure(setup, scene);
  add_ledger(state, find_energy({setup, scene, loads}, measures), report.diagnostics);
  report.bodies = report_bodies(scene, measures);
  for (const Probe& probe : setup.probes) report.probes.push_back(read_probe(probe, state, setup));
  state.grid.ranks().max_each(report.probes);
  return report;
}

}  // namespace meniscus::membrane
