#include "plumbing.hpp"

#include <algorithm>
#include <cmath>

#include "conversions.hpp"

namespace meniscus::sph {

Plumbing::Plumbing(const Case& setup) : setup_(setup) {
  for (const Nozzle& nozzle : setup.nozzles) orifices_.emplace_back(setup, nozzle);
}

double Plumbing::mean_speed(std::size_t nozzle, double time, const Units& units) const {
  return setup_.nozzles[nozzle].value.mean(time, time + units.time) / (orifices_[nozzle].area * square(units.length));
}

// If the particles crowd on a piston, it slows to keep its discharge.
std::vector<Float3> Plumbing::strokes(const State& state, const Flow& flow, double time, const Units& units) const {
  if (orifices_.empty()) return {};
  const std::vector<double> areas = flow.piston_areas();
  std::vector<Float3> strokes;
  for (std::size_t n = 0; n < orifices_.size(); ++n) {
    const double share = orifices_[n].area / std::max(areas[n], orifices_[n].area);
    const Mouth mouth = mouth_of(setup_, setup_.nozzles[n], state.bodies);
    strokes.push_back((share * mean_speed(n, time, units) / units.speed() * mouth.axis).narrow());
  }
  return strokes;
}

Traffic Plumbing::run_nozzles(State& state, const Flow& flow, const SharedTerritory& territory, double time,
                              const Units& units) const {
  Traffic traffic;
  for (std::size_t n = 0; n < orifices_.size(); ++n) {
    const double speed = mean_speed(n, time, units);
    state.feeds[n].backlog += speed / units.speed() * orifices_[n].area;
    feed(n, speed, state, territory, traffic);
    draw(n, state, flow, territory.ranks(), traffic);
  }
  return traffic;
}

// A particle starts as far out as it has come since it was due.
void Plumbing::feed(std::size_t nozzle, double speed, State& state, const SharedTerritory& territory,
                    Traffic& traffic) const {
  const Domain& domain = setup_.domain;
  const Orifice& orifice = orifices_[nozzle];
  const SolidId carrier = setup_.nozzles[nozzle].carrier;
  const Mouth mouth = mouth_of(setup_, setup_.nozzles[nozzle], state.bodies);
  const Double3 size = plain(Vec3(domain.cells[0], domain.cells[1], domain.cells[2]));
  const Id first_id = Id{domain.cells[0]} * domain.cells[1] * domain.cells[2];  // after those of the initial liquid
  for (Feed& feed = state.feeds[nozzle]; feed.backlog > 0.5; feed.backlog -= 1.0) {
    const Eigen::Vector2d& place = orifice.places[feed.count++ % orifice.places.size()];
    const Double3 position =
        mouth.at(place.x(), place.y()) + (clearance + (feed.backlog - 0.5) / orifice.area) * mouth.axis;
    Particle particle{within_tank(size, position), first_id + state.particles_added++};
    if (!territory.owns(particle.position)) continue;
    Vec3 velocity = speed * eigen(mouth.axis);
    if (carrier.is_body()) {
      const RigidBody& body = state.bodies[carrier.body()];
      velocity += body.motion_at(body.velocity, in_tank(domain, position));
    }
    particle.velocity = plain(velocity).narrow();
    traffic.arrivals.push_back(particle);
  }
}

// The nearest particles go first. A nozzle that has run dry owes nothing.
void Plumbing::draw(std::size_t nozzle, State& state, const Flow& flow, const Communicator& ranks,
                    Traffic& traffic) const {
  double& backlog = state.feeds[nozzle].backlog;
  if (backlog >= -0.5) return;
  const Mouth mouth = mouth_of(setup_, setup_.nozzles[nozzle], state.bodies);
  std::vector<std::pair<double, Id>> near;
  const Extent around = Extent{mouth.centre, mouth.centre}.padded(mouth.radius + 0.5 + guarded_distance);
  for (const auto& [particle, gradient, is_ghost] : flow.read(around)) {
    const double height = mouth.height_of(particle.position);
    const bool is_in_mouth =
        height > 0.0 && height < guarded_distance && mouth.distance_from_axis(particle.position) < mouth.radius + 0.5;
    if (is_in_mouth && !is_ghost) near.emplace_back(height, particle.id);
  }
  near = ranks.gather_all(near);
  std::ranges::sort(near);
  for (auto next = near.begin(); next != near.end() && backlog < -0.5; ++next, backlog += 1.0) {
    traffic.drawn.push_back(next->second);
  }
  backlog = std::max(backlog, -0.5);
}

}  // namespace meniscus::sph
