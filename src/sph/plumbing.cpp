#include "plumbing.hpp"

#include <algorithm>
#include <cmath>

#include "contact.hpp"
#include "ground.hpp"
#include "meniscus/parallel/fixed_sum.hpp"
#include "meniscus/sph/kernel.hpp"

namespace meniscus::sph {
namespace {

/// A new particle takes the pressure of those around it, or it would give them a jolt.
void settle_in(Particle& particle, const ParticleSet& particles) {
  float weight = 0.01F;  // of the ambient
  particle.exposure = weight;
  particles.for_each_within(particle.position, spline::reach, [&](int slot, const Vec3& offset) {
    const auto w = static_cast<float>(spline::value(offset.norm()));
    weight += w;
    particle.pressure += w * particles[slot].pressure;
    particle.exposure += w * particles[slot].exposure;
  });
  particle.pressure /= weight;
  particle.exposure /= weight;
}

}  // namespace

Plumbing::Plumbing(const Case& setup) : setup_(setup) {
  for (const Nozzle& nozzle : setup.nozzles) orifices_.emplace_back(setup, nozzle);
}

double Plumbing::mean_speed(std::size_t nozzle, double time, const Units& units) const {
  return setup_.nozzles[nozzle].value.mean(time, time + units.time) / (orifices_[nozzle].area * square(units.length));
}

// Each particle that touches a piston stands for the area 2 |grad psi|. If they crowd, it slows to keep its discharge.
std::vector<Vec3f> Plumbing::strokes(const State& state, const Neighbourhood& near, double time,
                                     const Units& units) const {
  if (orifices_.empty()) return {};
  FixedSums areas(orifices_.size());
  near.for_each_contact([&](const Contact& contact) {
    if (contact.nozzle >= 0) areas[contact.nozzle] += 2.0 * contact.gradient.norm();
  });
  areas.join(state.particles.ranks());
  std::vector<Vec3f> strokes;
  for (std::size_t n = 0; n < orifices_.size(); ++n) {
    const double share = orifices_[n].area / std::max(areas[n].value(), orifices_[n].area);
    const Mouth mouth(setup_, setup_.nozzles[n], state.bodies);
    strokes.emplace_back((share * mean_speed(n, time, units) / units.speed() * mouth.axis()).cast<float>());
  }
  return strokes;
}

Plumbing::Traffic Plumbing::run_nozzles(State& state, double time, const Units& units) const {
  Traffic traffic;
  for (std::size_t n = 0; n < orifices_.size(); ++n) {
    const double speed = mean_speed(n, time, units);
    state.feeds[n].backlog += speed / units.speed() * orifices_[n].area;
    feed(n, speed, state, traffic);
    draw(n, state, traffic);
  }
  std::ranges::sort(traffic.drawn);
  return traffic;
}

// A particle starts as far out as it has come since it was due.
void Plumbing::feed(std::size_t nozzle, double speed, State& state, Traffic& traffic) const {
  const Domain& domain = setup_.domain;
  const Orifice& orifice = orifices_[nozzle];
  const SolidId carrier = setup_.nozzles[nozzle].carrier;
  const Mouth mouth(setup_, setup_.nozzles[nozzle], state.bodies);
  const Id first_id = Id{domain.cells[0]} * domain.cells[1] * domain.cells[2];  // after those of the initial liquid
  for (Feed& feed = state.feeds[nozzle]; feed.backlog > 0.5; feed.backlog -= 1.0) {
    const Eigen::Vector2d& place = orifice.places[feed.count++ % orifice.places.size()];
    const Vec3 position = mouth.at(place) + (clearance + (feed.backlog - 0.5) / orifice.area) * mouth.axis();
    Particle particle{within_tank(domain, position), first_id + state.particles_added++};
    if (!state.particles.owns(particle.position)) continue;
    Vec3 velocity = speed * mouth.axis();
    if (carrier.is_body()) {
      const RigidBody& body = state.bodies[carrier.body()];
      velocity += body.motion_at(body.velocity, in_tank(domain, position));
    }
    particle.velocity = velocity.cast<float>();
    settle_in(particle, state.particles);
    traffic.arrivals.push_back(particle);
  }
}

// The nearest particles go first. A nozzle that has run dry owes nothing.
void Plumbing::draw(std::size_t nozzle, State& state, Traffic& traffic) const {
  double& backlog = state.feeds[nozzle].backlog;
  if (backlog >= -0.5) return;
  const Mouth mouth(setup_, setup_.nozzles[nozzle], state.bodies);
  std::vector<std::pair<double, Id>> near;
  for (const Particle& particle : state.particles.owned()) {
    const double height = mouth.height_of(particle.position);
    const bool is_in_mouth =
        height > 0.0 && height < guarded_distance && mouth.distance_from_axis(particle.position) < mouth.radius() + 0.5;
    if (is_in_mouth) near.emplace_back(height, particle.id);
  }
  near = state.particles.ranks().gather_all(near);
  std::ranges::sort(near);
  for (auto next = near.begin(); next != near.end() && backlog < -0.5; ++next, backlog += 1.0) {
    traffic.drawn.push_back(next->second);
  }
  backlog = std::max(backlog, -0.5);
}

void Plumbing::exchange(const Traffic& traffic, State& state) const {
  if (setup_.nozzles.empty() && setup_.sph.drains.empty()) return;
  const auto leaves = [&](const Particle& particle) {
    const Vec3 point = in_tank(setup_.domain, particle.position);
    return std::ranges::binary_search(traffic.drawn, particle.id) ||
           std::ranges::any_of(setup_.sph.drains, [&](const Bounds& drain) { return drain.contains(point); });
  };
  state.particles_removed += state.particles.exchange(leaves, traffic.arrivals);
}

}  // namespace meniscus::sph
