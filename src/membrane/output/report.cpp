#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "membrane/contact_lines/line_edges.hpp"
#include "membrane/droplets/droplets.hpp"
#include "membrane/ledger/body_work.hpp"
#include "membrane/output/results.hpp"
#include "membrane/ports/port.hpp"
#include "membrane/soap/coverage.hpp"

namespace meniscus::membrane {
namespace {

constexpr double nowhere = -std::numeric_limits<double>::infinity();

/// What is reported of all the ranks' triangles and droplets.
struct Totals {
  double droplets = 0.0;
  Piece liquid;
  double spray_energy = 0.0;  ///< kinetic, per density
  double spray_speed = 0.0;   ///< the highest
  Energy energy;
  Bounds extent = {Vec3::Zero(), Vec3::Zero()};
};

/// From this rank's parts of the `measures` and the `energy`. Collective.
Totals find_totals(const Scene& scene, const Measures& measures, const Energy& energy) {
  enum Sum { moment = 0, volume = 3, free_area, wet_area, count, kinetic, surface, potential, bodies, gas, sums };
  Eigen::Matrix<double, sums, 1> sum;
  sum << measures.moment, measures.volume, measures.free_area,
      std::accumulate(measures.wet_areas.begin(), measures.wet_areas.end(), 0.0), 0.0, 0.0, energy.surface,
      energy.potential, energy.bodies, energy.gas;
  Eigen::Matrix<double, 7, 1> most;  // how far the liquid reaches down and up each axis, and a droplet's speed
  most << Vec6::Constant(nowhere), 0.0;
  const auto reach = [&](const Vec3& x) { most.head<6>() = most.head<6>().cwiseMax(stacked(-x, x)); };
  for (const int v : scene.surface.owned_vertices()) reach(scene.surface.mesh().vertices[v].position);
  for (const Vertex& vertex : spray_mesh(scene.droplets).vertices) reach(vertex.position);
  for (const Droplet& droplet : scene.droplets) {
    sum[count] += 1.0;
    sum[kinetic] += 0.5 * droplet.volume * droplet.velocity.squaredNorm();
    most[6] = std::max(most[6], droplet.velocity.norm());
  }
  scene.surface.ranks().sum_and_max_each({sum.data(), sums}, {most.data(), 7});
  const Vec3 centroid = sum[volume] > 0.0 ? Vec3(sum.segment<3>(moment) / sum[volume]) : Vec3::Zero();
  Totals totals{sum[count],
                {sum[volume], centroid, sum[free_area], sum[wet_area]},
                sum[kinetic],
                most[6],
                {sum[surface], sum[potential], sum[bodies], sum[gas]}};
  if (most[0] != nowhere) totals.extent = {Vec3(-most.head<3>()), Vec3(most.segment<3>(3))};
  return totals;
}

void add_ledger(const State& state, const Energy& energy, std::vector<Diagnostic>& diagnostics) {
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
  double gas_volume = 0.0;
  for (const Pocket& pocket : state.scene.air.pockets) gas_volume += pocket.volume;
  diagnostics.insert(diagnostics.end(), {{"bubbles", static_cast<double>(state.scene.air.pockets.size())},
                                         {"gas_volume", gas_volume},
                                         {"gas_energy", energy.gas},
                                         {"gas_dropped", ledger.dropped_gas}});
}

/// This rank's part of the length of each body's contact line.
std::vector<double> line_lengths(const Scene& scene) {
  const Mesh& mesh = scene.surface.mesh();
  const std::vector<Contact>& contacts = scene.surface.contacts();
  std::vector<double> lengths(scene.bodies.size(), 0.0);
  for (const LineEdge& edge : find_line_edges(mesh, [&](int v) { return contacts[v].on_contact_line(); })) {
    if (!edge.solid.is_body() || !std::ranges::binary_search(scene.surface.owned_vertices(), edge.ends[0])) continue;
    lengths[edge.solid.body()] += (mesh.vertices[edge.ends[1]].position - mesh.vertices[edge.ends[0]].position).norm();
  }
  return lengths;
}

/// The force and torque on a whole body, from those on its part in the tank.
Vec6 with_images(Vec6 wrench, const Body& body) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!body.mirrored[axis]) continue;
    wrench *= 2.0;
    for (const int k : {axis, 3 + (axis + 1) % 3, 3 + (axis + 2) % 3}) wrench[k] = 0.0;
  }
  return wrench;
}

/// Collective.
std::vector<BodyReport> report_bodies(const Scene& scene, const Case& setup, const Measures& measures) {
  const std::size_t count = scene.bodies.size();
  if (count == 0) return {};
  std::vector<double> sums = line_lengths(scene);
  sums.insert(sums.end(), measures.wet_areas.begin() + SolidId::sides, measures.wet_areas.end());
  scene.surface.ranks().sum_each(sums);
  std::vector<BodyReport> reports;
  for (std::size_t b = 0; b < count; ++b) {
    const RigidBody& body = scene.bodies[b];
    const Body& given = setup.bodies[b];
    std::vector<Diagnostic> more;
    const auto add = [&](const std::string& part, const Vec3& force) {
      const Vec6 value = with_images(stacked(force, Vec3::Zero()), given);
      more.insert(more.end(), {{"fx_" + part, value[0]}, {"fy_" + part, value[1]}, {"fz_" + part, value[2]}});
    };
    add("capillary", body.capillary_force);
    add("pressure", body.liquid_force.head<3>() - body.capillary_force - body.viscous_force);
    add("viscous", body.viscous_force);
    more.insert(more.end(),
                {{"wetted_area", sums[count + b] / given.share()}, {"line_length", sums[b] / given.share()}});
    const Vec6 whole = with_images(body.liquid_force, given);
    reports.push_back({body.position, body.rotation, body.velocity.head<3>(), body.velocity.tail<3>(), whole.head<3>(),
                       whole.tail<3>(), more});
  }
  return reports;
}

}  // namespace

Report make_report(const State& state, const Case& setup) {
  const Scene& scene = state.scene;
  const Loads loads = loads_at(setup, state.time);
  const Measures measures = measure(setup, scene);
  const Totals totals = find_totals(scene, measures, find_energy({setup, scene, loads}, measures));
  const Piece& all = totals.liquid;
  const Bounds& bounds = totals.extent;

  Report report;
  report.diagnostics = {
      {"volume", all.volume},
      {"kinetic_energy", state.summary.kinetic_energy + setup.liquid.density * totals.spray_energy},
      {"potential_energy", 0.0 - setup.liquid.density * all.volume * setup.gravity(state.time).dot(all.centroid)},
      {"max_speed", std::max(state.summary.max_speed, totals.spray_speed)},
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
      {"pieces", static_cast<double>(scene.volumes.size()) + totals.droplets}};
  add_ledger(state, totals.energy, report.diagnostics);
  report.bodies = report_bodies(scene, setup, measures);
  if (has_ports(setup)) {
    report.diagnostics.push_back({"volume_added", state.ledger.volume_added});
    report.diagnostics.push_back({"volume_removed", state.ledger.volume_removed});
  }
  if (setup.surfactant) report.diagnostics.push_back({"surfactant", total_soap(scene)});
  report.probes = read_probes(state, setup);
  return report;
}

}  // namespace meniscus::membrane
