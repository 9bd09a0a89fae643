#include "membrane/corrections/inertia.hpp"

#include <algorithm>
#include <cmath>

#include "membrane/ports/beach.hpp"
#include "membrane/step/step_control.hpp"

namespace meniscus::membrane {
namespace {

constexpr double harmless_shear = 0.15;  // edges in a step; a line follows a stream of twice that in full
constexpr double smooth = 0.3;           // radians
constexpr double skin_depth = 0.02;      // cells of liquid that a surface without tension carries
constexpr double steadying_share =
    0.2;                            // of that skin, which keeps the matrix of a very short step from being singular
constexpr double rough_drag = 3.0;  // per area: the density times the speed of the grid's shortest wave
constexpr double longest_slip =
    0.25;  // edges that a vertex may follow the liquid along the surface, beyond the prediction

/// Where the liquid slips, a line's vertices follow it along the line as the dry ones beside them do, or a stream would
/// shear the mesh between them. A line that hysteresis can hold must not wander.
bool follows_along_line(const Contact& contact, const Case& setup) {
  return slides_along_line(contact, setup) && !setup.wetting(contact.solids[0]).receding_angle;
}

/// Rises from 0 to 1 as the triangles at a dry vertex, or at a neighbour, tilt from 0.3 to 0.6 rad off its normal.
std::vector<double> find_roughness(const SurfaceUnknowns& unknowns) {
  const Surface& surface = unknowns.scene().surface;
  const Mesh& mesh = surface.mesh();
  std::vector<double> own(mesh.vertices.size(), 0.0);
  for (const Triangle& triangle : mesh.triangles) {
    if (!triangle.is_free()) continue;
    const Vec3 normal = area_vector(mesh.positions(triangle)).normalized();
    for (const int v : triangle.corners) {
      const double cosine = normal.dot(unknowns.freedom(v).direction);
      if (!unknowns.freedom(v).contact.is_dry() || cosine > std::cos(smooth)) continue;
      own[v] = std::clamp(std::acos(std::max(cosine, 0.0)) / smooth - 1.0, own[v], 1.0);
    }
  }
  surface.share(own);
  std::vector<double> nearby = own;
  for (const Triangle& triangle : mesh.triangles) {
    const Index3& v = triangle.corners;
    for (const int corner : v) nearby[corner] = std::max({nearby[corner], own[v[0]], own[v[1]], own[v[2]]});
  }
  return nearby;
}

/// The same for a contact line on a solid with slip, by how far its triangles are off its contact angle. Its mirror
/// image would make that a crease.
std::vector<double> find_line_roughness(const Step& step, const Kinematics& kinematics) {
  std::vector<double> roughness(kinematics.freedoms.size(), 0.0);
  for (const HalfEdge& edge : kinematics.line_edges) {
    if (holds_liquid(step.setup.wetting(edge.solid))) continue;
    const ContactAngles angles = step.loads.angles_on(edge.solid);
    const double tilt = std::max(edge.angle - angles.advancing, angles.receding - edge.angle);
    roughness[edge.vertex] = std::clamp(tilt / smooth - 1.0, roughness[edge.vertex], 1.0);
  }
  return roughness;
}

// A crease that is sharper than the grid moves through a viscous liquid at about its force over the viscosity, whatever
// its size. The grid alone would let it run free.
void add_crease_friction(const Step& step, const Kinematics& kinematics, std::vector<VertexInertia>& inertias) {
  constexpr double drag = 3.0;  // force per length, speed and viscosity
  const std::vector<double> of_lines = find_line_roughness(step, kinematics);
  std::vector<double> areas(inertias.size(), 0.0);
  for (const Triangle& triangle : kinematics.mesh().triangles) {
    for (const int v : triangle.corners) {
      if (!triangle.is_free() || inertias[v].roughness + of_lines[v] == 0.0) continue;
      areas[v] += area_vector(kinematics.mesh().positions(triangle)).norm() / 3.0;
    }
  }
  for (const int v : kinematics.owned_vertices()) {
    const double roughness = inertias[v].roughness + of_lines[v];
    inertias[v].friction =
        roughness * drag * step.setup.liquid.viscosity * areas[v] / kinematics.mesh().vertices[v].edge_length;
  }
}

}  // namespace

std::vector<VertexInertia> find_inertia(const Step& step, const Kinematics& kinematics,
                                        const std::vector<Vec3>& liquid) {
  const Case& setup = step.setup;
  const Scene& scene = kinematics.scene;
  const SurfaceUnknowns& unknowns = kinematics.unknowns;
  const StepWeights& weights = step.weights;
  const double sigma = step.loads.tension;
  const double rho = setup.liquid.density;
  const double tau = weights.tau;
  const double usual_tau = std::max(tau, 2.0 / 3.0 * wave_step(setup));
  // K resists any change of the normal speed. A piece in free fall must not feel that, so its fall is expected.
  const Vec3 fall = (weights.dt + 0.5 * weights.earlier_dt) * step.loads.gravity;

  std::vector<Vec6> body_mean_velocities;
  for (const RigidBody& body : scene.bodies) body_mean_velocities.push_back(body.mean_velocity);
  const std::vector<double> roughness = find_roughness(unknowns);
  std::vector<VertexInertia> inertias(roughness.size());
  for (const int v : scene.surface.owned_vertices()) {
    const Vertex& vertex = scene.surface.mesh().vertices[v];
    const Freedom& freedom = unknowns.freedom(v);
    const bool falling = kinematics.pieces[vertex.piece].wet_area == 0.0;
    VertexInertia& part = inertias[v];
    part.liquid = liquid[v];
    if (falling && weights.ratio == 0.0) part.liquid += weights.dt * step.loads.gravity;  // no history foretells it
    const auto limited = [&](const Vec3& slip) -> Vec3 {
      return std::min(1.0, longest_slip * vertex.edge_length / (tau * slip.norm())) * slip;
    };
    if (freedom.contact.is_dry()) {
      part.mean_velocity = vertex.mean_velocity;
      part.roughness = roughness[v];
      const Vec3 mean_velocity = falling ? vertex.mean_velocity + fall : vertex.mean_velocity;
      part.expected = mean_velocity + limited(tangential(part.liquid - mean_velocity, freedom.direction));
    } else {
      part.expected = part.mean_velocity =
          unknowns.carried(v, body_mean_velocities) + unknowns.own_mean_speed(v) * freedom.direction;
    }
    if (follows_along_line(freedom.contact, setup)) {
      const Vec3 line = freedom.direction.cross(freedom.solid_normal);
      part.mean_velocity += vertex.mean_velocity.dot(line) * line;
      const double shear = weights.dt * std::abs(part.liquid.dot(line)) / vertex.edge_length;
      const double share = std::clamp(shear / harmless_shear - 1.0, 0.0, 1.0);
      part.expected = part.mean_velocity + limited((share * part.liquid - part.mean_velocity).dot(line) * line);
    }
    const double dx = setup.domain.resolution(vertex.position);
    // Ripples shorter than a cell move no liquid, so only tension resists them. Where it is too weak, a thin skin that
    // moves with the liquid does. Where the mesh is rough, a drag towards the liquid's velocity does too.
    const auto skin_for = [&](double time) {
      return std::max(skin_depth * rho * dx - 10.0 * sigma * square(time / dx), 0.0);
    };
    // To catch up with the liquid in every step would be a drag that grows as the step shrinks. So in a short step the
    // skin follows at the usual rate, and for the rest only resists a change of speed.
    const double tied_mass = tau / usual_tau * skin_for(usual_tau);
    const double steadying_mass = steadying_share * (skin_for(tau) - tied_mass);
    const double drag_mass =
        part.roughness == 0.0
            ? 0.0
            : rough_drag * tau * rho * std::sqrt(sigma / (rho * dx) + step.loads.gravity.norm() * dx / square(pi));
    const double own_mass = (1.0 - part.roughness) * rho * setup.membrane.thickness;
    const double following_mass = tied_mass + part.roughness * drag_mass;
    const Vec3 inertial = weights.inertial(vertex.velocity, vertex.earlier_velocity);
    part.added_mass = (following_mass + steadying_mass) * freedom.free_area.norm();
    part.mass = (own_mass + following_mass + steadying_mass) * freedom.free_area.norm();
    if (part.added_mass > 0.0) {
      part.followed =
          part.expected + following_mass / (following_mass + steadying_mass) * (part.liquid - part.expected);
    }
    if (!falling && freedom.contact.body() < 0)
      part.beach = beach_friction(setup, step.loads, vertex.position) * freedom.free_area.norm();
    part.momentum =
        (own_mass * (inertial - part.expected) + following_mass * (part.liquid - part.expected)).dot(freedom.free_area);
  }
  if (step.is_monolithic()) add_crease_friction(step, kinematics, inertias);
  return inertias;
}

}  // namespace meniscus::membrane
