#include "results.hpp"

#include "conversions.hpp"
#include "meniscus/model/solid_frames.hpp"

namespace meniscus::sph {

Report make_report(const Observed& now, const Survey& liquid) {
  const Case& setup = now.setup;
  const State& state = now.state;
  const double mass = setup.liquid.density * liquid.volume;
  const auto named = [](const std::string& stem, int axis) { return stem + '_' + "xyz"[axis]; };
  Report report;
  report.diagnostics = {{"volume", liquid.volume},
                        {"kinetic_energy", liquid.kinetic_energy},
                        {"potential_energy", 0.0 - mass * state.gravity.dot(liquid.centre)},
                        {"max_speed", liquid.max_speed}};
  for (int axis = 0; axis < 3; ++axis) report.diagnostics.push_back({named("com", axis), liquid.centre[axis]});
  for (int axis = 0; axis < 3; ++axis) {
    report.diagnostics.push_back({named("min", axis), liquid.extent.min()[axis]});
    report.diagnostics.push_back({named("max", axis), liquid.extent.max()[axis]});
  }
  report.diagnostics.push_back({"iterations", static_cast<double>(state.iterations)});
  report.diagnostics.push_back({"particles", static_cast<double>(now.flow.count_over_ranks())});
  report.diagnostics.push_back({"density_error", state.density_error});
  if (!setup.nozzles.empty() || !setup.sph.drains.empty() || state.particles_added + state.particles_removed > 0) {
    const double each = cube(setup.domain.spacing);
    report.diagnostics.push_back({"volume_added", each * static_cast<double>(state.particles_added)});
    report.diagnostics.push_back({"volume_removed", each * static_cast<double>(state.particles_removed)});
  }
  for (const RigidBody& body : state.bodies) {
    report.bodies.push_back({body.position, body.rotation, body.velocity.head<3>(), body.velocity.tail<3>(),
                             body.liquid_force.head<3>(), body.liquid_force.tail<3>()});
  }
  for (const Probe& probe : setup.probes) report.probes.push_back(read_probe(probe, now));
  return report;
}

std::vector<Frame> make_frames(const Observed& now) {
  const Case& setup = now.setup;
  const std::vector<float> densities = now.flow.densities();
  const std::span<const Particle> particles = now.flow.particles();
  ParticleFrame cloud{{}, {{"velocity", 3, {}}, {"pressure", 1, {}}, {"density", 1, {}}, {"id", 1, {}}}};
  cloud.points.reserve(particles.size());
  for (Attribute& data : cloud.point_data) data.values.reserve(data.components * cloud.points.capacity());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    cloud.points.push_back(in_tank(setup.domain, particles[i].position));
    append(cloud.point_data[0], eigen(particles[i].velocity.wide()));
    cloud.point_data[1].values.push_back(gauge_pressure(particles[i]));
    cloud.point_data[2].values.push_back(setup.liquid.density * densities[i]);
    cloud.point_data[3].values.push_back(static_cast<double>(particles[i].id));
  }
  std::vector<Frame> frames;
  frames.push_back({"particles", std::move(cloud)});
  add_solid_frames(frames, setup.domain, now.state.bodies, now.territory.ranks());
  return frames;
}

}  // namespace meniscus::sph
