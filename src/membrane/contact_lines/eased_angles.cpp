#include "membrane/contact_lines/eased_angles.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::membrane {
namespace {

constexpr double degree = pi / 180.0;

}  // namespace

EasedAngles::EasedAngles(const Kinematics& kinematics, const Case& setup, const Loads& loads)
    : kinematics_(kinematics),
      loads_(loads),
      capillary_length_(loads.tension > 0.0 ? std::sqrt(loads.tension / (setup.liquid.density * loads.gravity.norm()))
                                            : HUGE_VAL),
      ports_(find_ports(setup, kinematics.scene.bodies)) {}

double EasedAngles::depth_in_nozzle(int v) const {
  const Vertex& vertex = kinematics_.mesh().vertices[v];
  double depth = -HUGE_VAL;
  for (const Port& port : ports_) {
    if (port.kind == Port::Kind::reservoir || !kinematics_.freedoms[v].contact.solids.contains(port.solid)) continue;
    depth = std::max(depth, (port.radius - (vertex.position - port.centre).norm()) / vertex.edge_length);
  }
  return depth;
}

// Over a length L the surface curves by about 1 / L, so its first chord turns by h / L. The least angle falls more
// slowly than that, and so keeps the chord clear of the solid.
double EasedAngles::least(int v) const {
  constexpr double sharpest_wedge = 0.3;
  constexpr double greatest = 10.0 * degree;
  const Vertex& vertex = kinematics_.mesh().vertices[v];
  const double length = std::min(capillary_length_, std::sqrt(kinematics_.pieces[vertex.piece].free_area));
  return std::min(sharpest_wedge * std::sqrt(vertex.edge_length / length), greatest);
}

// Where two solids meet at the angle alpha, and their contact angles sum to under pi - alpha, liquid runs along the
// crease without end in an ever thinner thread (Concus and Finn 1969). Over pi + alpha air does. Near such a crease the
// line is therefore kept from advancing, or from receding, which ends the thread where the mesh can no longer follow.
ContactAngles EasedAngles::at(int v, SolidId solid) const {
  constexpr double margin = 5.0 * degree;
  constexpr double reach = 1.5;  // edges from the crease; the easing is whole within half of that
  const Vertex& vertex = kinematics_.mesh().vertices[v];
  const ContactAngles own = loads_.angles_on(solid);
  constexpr double round_off = 1e-9;
  // A nozzle's rim pins a line. Remeshing would still wear it inwards, so from there it is drawn back.
  constexpr double rim = 0.1;  // edges
  const double depth = depth_in_nozzle(v);
  const double drawn = depth < 1.0 ? std::clamp(depth / rim, 0.0, 1.0) * own.advancing : 0.0;
  double raise = 0.0;
  double lower = depth > -rim ? pi : 0.0;
  for (const Crease& crease : kinematics_.solids.creases_near(solid, vertex.position, reach * vertex.edge_length)) {
    const ContactAngles other = loads_.angles_on(crease.solid);
    const double closeness = std::min(2.0 - 2.0 * crease.distance / (reach * vertex.edge_length), 1.0);
    const auto easing = [&](double excess) {
      return excess < round_off ? 0.0 : 0.5 * closeness * (excess + std::min(excess, margin));
    };
    raise = std::max(raise, easing(pi - crease.opening - own.advancing - other.advancing));
    lower = std::max(lower, easing(own.receding + other.receding - pi - crease.opening));
  }
  return {std::clamp(own.advancing + raise - drawn, least(v), pi), std::max(own.receding - lower, least(v))};
}

}  // namespace meniscus::membrane
