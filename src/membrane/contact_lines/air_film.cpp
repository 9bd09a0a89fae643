#include "membrane/contact_lines/air_film.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::membrane {
namespace {

/// In edges: the friction is spread over gaps up to this wide, so that the mesh samples it.
constexpr double widest_gap = 0.2;

// A rim that moves at the speed U costs the work w = C sigma (4 Ca)^(2/3) for each area that it sweeps, with
// Ca = mu_air U / sigma; the 4 is there because the air sticks to both of its sides. Bretherton's (1961) steady bubble
// has C = 3.88 at its front and 1.07 at its rear. Under a drop the film drains at the rim, and then costs about as much
// to open as to close, so both get the mean. This returns w / U, in Pa s.
double rim_friction(double viscosity, double tension, double speed) {
  constexpr double drag = 0.5 * (3.88 + 1.07);
  constexpr double slowest = 1e-7;  // the film of a lower Ca would be thinner than a mean free path
  return drag * std::cbrt(16.0 / std::max(viscosity * speed / tension, slowest)) * viscosity;
}

}  // namespace

AirFilm::AirFilm(const Case& setup, const Loads& loads, const Solids& solids)
    : setup_(setup),
      loads_(loads),
      solids_(solids),
      exists_(std::ranges::any_of(loads.angles, &ContactAngles::repels)) {}

std::optional<AirFilm::Gap> AirFilm::gap_at(const Vertex& vertex) const {
  if (!exists_) return std::nullopt;
  std::optional<Gap> gap;
  double reach = widest_gap * vertex.edge_length;
  const auto seek = [&](SolidId solid) {
    if (!loads_.angles_on(solid).repels()) return;
    const Nearest nearest = solids_.nearest(solid, vertex.position);
    if (nearest.distance >= reach) return;
    reach = nearest.distance;
    gap = {solid, nearest};
  };
  for (const SolidId side : tank_sides) seek(side);
  solids_.visit_bodies(vertex.position, reach, [&](int b) { seek(SolidId::of_body(b)); });
  return gap;
}

std::vector<Stop> AirFilm::stops_at_rest(const Kinematics& kinematics) const {
  std::vector<Stop> stops;
  if (!exists_) return stops;
  for (const int v : kinematics.owned_vertices()) {
    const Vertex& vertex = kinematics.mesh().vertices[v];
    const Freedom& freedom = kinematics.freedoms[v];
    const std::optional<Gap> gap = freedom.contact.free && vertex.touching == no_solid ? gap_at(vertex) : std::nullopt;
    if (!gap || freedom.contact.solids.contains(gap->solid) || freedom.free_area.dot(gap->nearest.normal) >= 0.0)
      continue;
    const double width = std::max(gap->nearest.distance, 0.0);
    stops.push_back({v, gap->solid, gap->nearest.normal, width, width});
  }
  return stops;
}

// The step moves a vertex by tau (v - D) from where it is now.
std::vector<Stop> AirFilm::stops(const Kinematics& kinematics, double tau) const {
  std::vector<Stop> stops = stops_at_rest(kinematics);
  for (Stop& stop : stops) {
    const Vertex& vertex = kinematics.mesh().vertices[stop.vertex];
    Vec3 relative = vertex.mean_velocity;
    if (stop.solid.is_body()) {
      const RigidBody& body = kinematics.scene.bodies[stop.solid.body()];
      relative -= body.motion_at(body.mean_velocity, vertex.position);
    }
    const double closing = -relative.dot(stop.normal);
    stop.slack = std::max(stop.gap / tau + closing, 0.0);
    stop.friction = tau * friction(kinematics.freedoms[stop.vertex], stop, vertex.edge_length, closing);
  }
  return stops;
}

// A gap h that closes at the rate h' under a slope s moves the rim at U = h' / s. The pressure against it is w times a
// bump in h of unit integral, so each area takes the work w on its way down or up.
double AirFilm::friction(const Freedom& freedom, const Stop& stop, double edge, double closing) const {
  if (setup_.air.viscosity == 0.0 || loads_.tension == 0.0) return 0.0;
  const double shadow = -freedom.free_area.dot(stop.normal);
  const double slope = std::max(tangential(freedom.free_area, stop.normal).norm() / shadow, widest_gap);
  const double share = stop.gap / (widest_gap * edge);
  const double bump = 6.0 * share * (1.0 - share) / (widest_gap * edge);
  return rim_friction(setup_.air.viscosity, loads_.tension, std::abs(closing) / slope) / slope * bump * shadow;
}

}  // namespace meniscus::membrane
