#include "membrane/energy/contact_lines.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus::membrane {

ContactLines::ContactLines(const SurfaceUnknowns& unknowns, double sigma)
    : unknowns_(unknowns), mesh_(unknowns.scene().surface.mesh()), sigma_(sigma), sliders_(mesh_.vertices.size()) {
  for (const Triangle& triangle : mesh_.triangles) {
    if (triangle.is_free()) add_lift_from_solid(triangle);
  }
}

// Past 180 degrees the pull of the free surface would weaken again. Where it dips into the solid by an angle psi,
// sigma sin(psi) per length drives the line on.
void ContactLines::add_lift_from_solid(const Triangle& triangle) {
  for (const int tip : triangle.corners) {
    const Index3 v = triangle.from(tip);
    if (unknowns_.freedom(v[1]).wetting.empty() || unknowns_.freedom(v[2]).wetting.empty()) continue;
    if (!unknowns_.freedom(tip).contact.is_dry()) continue;
    const Corners x = mesh_.positions(v);
    const Vec3 inward = tangential(x[0] - x[1], (x[2] - x[1]).normalized()).normalized();
    for (const int end : {v[1], v[2]}) {
      const Freedom& freedom = unknowns_.freedom(end);
      // In a corner, one of the two ends has a normal that belongs to the other wall.
      const bool on_one_solid =
          freedom.contact.solids.size() == 1 && unknowns_.freedom(v[1] + v[2] - end).contact.includes(freedom.contact);
      if (!on_one_solid || inward.dot(freedom.direction) <= 0.0) continue;
      sliders_[end].force += 0.5 * sigma_ * (x[2] - x[1]).norm() * std::max(-inward.dot(freedom.solid_normal), 0.0);
    }
  }
}

// Young's force is sigma cos(theta) per length of line, taken from the true solid and not from its facets. A vertex
// that is under way keeps its angle until the solve turns it round. One at rest stays so while the liquid's pull is
// between the two angles' forces.
void ContactLines::respond(int v, const Vec3& force, const Solids& solids, double time, double step) {
  const Freedom& freedom = unknowns_.freedom(v);
  if (freedom.wetting.empty()) return;
  const Vertex& vertex = mesh_.vertices[v];
  double forward = 0.0;
  double backward = 0.0;
  for (int s = 0; s < freedom.wetting.size(); ++s) {
    const ContactAngles angles = solids.contact_angles(freedom.contact.solids[s], vertex.position, time);
    const double advancing = sigma_ * std::cos(angles.advancing) * freedom.wetting[s];
    const double receding = sigma_ * std::cos(angles.receding) * freedom.wetting[s];
    forward += std::min(advancing, receding);
    backward += std::max(advancing, receding);
  }

  Slider& slider = sliders_[v];
  const double pull = slider.force + force.dot(freedom.direction);
  const double travel = step * unknowns_.own_mean_speed(v) / vertex.edge_length;
  if (forward == backward) {
    slider.way = Way::either;
  } else if (std::abs(travel) > 1e-3) {
    slider.way = travel > 0.0 ? Way::forward : Way::backward;
  } else {
    slider.way = pull + forward > 0.0 ? Way::forward : pull + backward < 0.0 ? Way::backward : Way::stuck;
  }
  const double young = slider.way == Way::stuck ? -pull : slider.way == Way::backward ? backward : forward;
  slider.force += young;

  // K on the free triangles leaves out the turning of the solid under the line, and vanishes where the surface lies
  // flat on the solid; these terms make up for both. In a time step the line is also held back in proportion to the
  // force on it, which a long step needs.
  const double flatness = 1.0 - square(freedom.free_area.normalized().dot(freedom.direction));
  slider.stiffness =
      sigma_ * freedom.line_length * (2.0 * std::max(freedom.curvature, 0.0) + 0.02 * flatness / vertex.edge_length);
  if (step > 0.0) slider.stiffness += std::abs(pull + young) / (0.25 * vertex.edge_length);
}

void ContactLines::add_to(BlockSystem& system, double tau) const {
  constexpr double hold = 1e8;  // times the tension, which is the order of a free vertex's stiffness
  for (const int v : unknowns_.scene().surface.owned_vertices()) {
    if (unknowns_.freedom(v).wetting.empty()) continue;
    const Slider& slider = sliders_[v];
    const Terms speed = unknowns_.speed(v);
    add_force(system, speed, tau * slider.force);
    add_resistance(system, speed, speed, tau * tau * (slider.way == Way::stuck ? hold * sigma_ : slider.stiffness));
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

}  // namespace meniscus::membrane
