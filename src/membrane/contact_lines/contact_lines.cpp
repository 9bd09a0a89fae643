#include "membrane/contact_lines/contact_lines.hpp"

#include <algorithm>
#include <cmath>

#include "membrane/contact_lines/cox.hpp"

namespace meniscus::membrane {
namespace {

/// In cells: the grid resolves the friction of the wedge down to this length, and Cox's law supplies the rest.
constexpr double resolved_length = 0.03;

}  // namespace

ContactLines::ContactLines(const Kinematics& kinematics, const Case& setup, const Loads& loads,
                           const std::vector<double>& pulls, const std::vector<double>& young, double dt)
    : kinematics_(kinematics),
      setup_(setup),
      loads_(loads),
      angles_(kinematics, setup, loads),
      sliders_(kinematics.freedoms.size()) {
  for (const HalfEdge& edge : kinematics.line_edges) add_lift(edge);
  std::vector<double> net = pulls;
  for (const int v : kinematics.owned_vertices()) {
    if (kinematics.freedoms[v].wetting.empty()) continue;
    choose_way(v, pulls[v], young[v], dt);
    net[v] += sliders_[v].force + young[v];
  }
  if (dt > 0.0) {
    for (const HalfEdge& edge : kinematics.line_edges) add_friction(edge, pulls[edge.vertex], net[edge.vertex]);
  }
  // The forces on a line hold only for a move much shorter than an edge, so it is held back in proportion to them.
  constexpr double trusted_move = 0.25;  // edges
  for (const int v : kinematics.owned_vertices()) {
    if (kinematics.freedoms[v].wetting.empty()) continue;
    const double unbalanced = net[v] - sliders_[v].friction * kinematics.unknowns.own_mean_speed(v);
    sliders_[v].stiffness = std::abs(unbalanced) / (trusted_move * kinematics.mesh().vertices[v].edge_length);
  }
}

// Past 180 degrees the pull of the free surface would weaken again. Where it dips into the solid by an angle psi,
// sigma sin(psi) per length drives the line on.
void ContactLines::add_lift(const HalfEdge& edge) {
  if (edge.angle <= pi || !edge.has_dry_tip || kinematics_.freedoms[edge.vertex].wetting.size() != 1) return;
  const double lift = tension_at(edge.vertex) * edge.length * std::sin(edge.angle - pi);
  sliders_[edge.vertex].force += lift;
  sliders_[edge.vertex].easing += lift;
}

// A vertex that is under way keeps its angle until the solve turns it round. One at rest stays so while the liquid's
// pull is between the two angles' forces.
void ContactLines::choose_way(int v, double pull, double young, double dt) {
  constexpr double under_way = 1e-3;  // edges in a step
  const Freedom& freedom = kinematics_.freedoms[v];
  Slider& slider = sliders_[v];
  double forward = 0.0;
  double backward = 0.0;
  for (int s = 0; s < freedom.wetting.size(); ++s) {
    const double wetting = tension_at(v) * freedom.wetting[s];
    const ContactAngles given = loads_.angles_on(freedom.contact.solids[s]);
    const ContactAngles eased = angles_.at(v, freedom.contact.solids[s]);
    slider.hysteresis += std::abs(wetting * (given.mean_cosine() - std::cos(given.advancing)));
    forward += std::min(wetting * std::cos(eased.advancing), wetting * std::cos(eased.receding));
    backward += std::max(wetting * std::cos(eased.advancing), wetting * std::cos(eased.receding));
  }

  pull += slider.force;
  const double travel = dt * kinematics_.unknowns.own_mean_speed(v) / kinematics_.mesh().vertices[v].edge_length;
  if (forward == backward) {
    slider.way = Way::either;
  } else if (std::abs(travel) > under_way) {
    slider.way = travel > 0.0 ? Way::forward : Way::backward;
  } else {
    slider.way = pull + forward > 0.0 ? Way::forward : pull + backward < 0.0 ? Way::backward : Way::stuck;
  }
  const double hold = (slider.way == Way::stuck ? -pull : slider.way == Way::backward ? backward : forward) - young;
  slider.force += hold;
  slider.easing += hold + (slider.way == Way::backward ? -slider.hysteresis : slider.hysteresis);
}

// The liquid pulls along the solid with -sigma cos(theta) per length. That gives the angle to second order, and the
// chord's angle keeps it from following a pressure that is out of date.
double ContactLines::apparent_angle(const HalfEdge& edge, double pull) const {
  constexpr double widest_departure = 0.1;  // radians
  const Freedom& freedom = kinematics_.freedoms[edge.vertex];
  const double whole = tension_at(edge.vertex) * freedom.line_length;
  if (freedom.wetting.size() != 1 || !(std::abs(pull) < whole)) return edge.angle;
  return std::clamp(std::acos(-pull / whole), edge.angle - widest_departure, edge.angle + widest_departure);
}

// The friction is that of Cox's law at the mesh's present angle. A line that recedes too fast for that law leaves a
// film, which the mesh lets go at its least angle; so the friction never exceeds what would bring the angle there.
// The rest of it still resists a change of speed, or a line without mass would jerk.
void ContactLines::add_friction(const HalfEdge& edge, double pull, double net) {
  constexpr double widest = 0.98 * pi;
  const Wetting& wetting = setup_.wetting(edge.solid);
  const int v = edge.vertex;
  const double across = edge.outward.dot(kinematics_.freedoms[v].direction);
  const double speed = across * kinematics_.unknowns.own_mean_speed(v);
  const bool recedes = speed != 0.0 ? speed < 0.0 : across * net < 0.0;
  const double least = angles_.least(v);
  const ContactAngles given = loads_.angles_on(edge.solid);
  const double microscopic = std::clamp(recedes ? given.receding : given.advancing, least, widest);
  const double apparent = std::clamp(apparent_angle(edge, pull), least, widest);

  double friction = 0.0;  // Pa s
  if (!wetting.slip && !given.repels()) {
    const double cell = setup_.domain.resolution(kinematics_.mesh().vertices[v].position);
    const double logarithm = std::log(resolved_length * cell / wetting.microscopic_length);
    friction = setup_.liquid.viscosity * std::max(logarithm, 0.0) * cox_friction(microscopic, apparent);
  }
  const double most = tension_at(v) * (std::cos(least) - std::cos(microscopic));
  if (recedes && friction * -speed >= most) {
    const double capped = speed < 0.0 ? most / -speed : 0.0;
    sliders_[v].damping += (friction - capped) * edge.length * square(across);
    friction = capped;
  }
  sliders_[v].friction += (friction + wetting.line_friction) * edge.length * square(across);
}

Vec6 ContactLines::spin_lever(int v) const {
  const Freedom& freedom = kinematics_.freedoms[v];
  const RigidBody& body = kinematics_.scene.bodies[freedom.contact.body()];
  const Vec6 whole = body.wrench(freedom.direction, kinematics_.mesh().vertices[v].position);
  return whole - body.without_symmetric_turn(whole);
}

double ContactLines::slip(int v, double speed, const std::vector<Vec6>& velocities) const {
  const int b = kinematics_.freedoms[v].contact.body();
  return b < 0 ? speed : speed - spin_lever(v).dot(velocities[b]);
}

void ContactLines::add_to(BlockSystem& system, double tau) const {
  constexpr double hold = 1e8;  // times the tension, which is the order of a free vertex's stiffness
  const SurfaceUnknowns& unknowns = kinematics_.unknowns;
  for (const int v : kinematics_.owned_vertices()) {
    if (kinematics_.freedoms[v].wetting.empty()) continue;
    const Slider& slider = sliders_[v];
    const Terms speed = unknowns.speed(v);
    add_force(system, speed, tau * slider.force);
    add_resistance(system, speed, speed,
                   tau * tau * (slider.way == Way::stuck ? hold * loads_.tension : slider.stiffness));
    add_resistance(system, speed, speed, tau * slider.damping);
    if (slider.friction == 0.0) continue;

    Terms sliding = speed;
    double foreseen = unknowns.own_mean_speed(v);
    if (const int b = kinematics_.freedoms[v].contact.body(); b >= 0) {
      for (const Term& term : unknowns.of_body(b, -spin_lever(v))) sliding.push_back(term);
      foreseen -= spin_lever(v).dot(kinematics_.scene.bodies[b].mean_velocity);
    }
    membrane::add_friction(system, {sliding.begin(), sliding.end()}, foreseen, tau * slider.friction);
  }
}

double ContactLines::allowed(int v, double speed) const {
  switch (sliders_[v].way) {
    case Way::forward: return std::max(speed, 0.0);
    case Way::backward: return std::min(speed, 0.0);
    case Way::stuck: return 0.0;
    case Way::either: break;
  }
  return speed;
}

double ContactLines::dissipation(int v, double speed, const std::vector<Vec6>& velocities) const {
  return sliders_[v].friction * square(slip(v, speed, velocities)) + sliders_[v].hysteresis * std::abs(speed);
}

Vec6 ContactLines::torque(int v, double speed, const std::vector<Vec6>& velocities) const {
  return sliders_[v].friction * slip(v, speed, velocities) * spin_lever(v);
}

}  // namespace meniscus::membrane
