#include "membrane/energy/conservative_forces.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace meniscus::membrane {
namespace {

// Under a parabolic cap it is 3/4 of the area times the depth of the facet's centre. A facet that cuts off an edge has
// a ridge over it, whose height is sampled at the centres of nine equal parts.
double sliver_volume(const RigidBody& body, const Corners& x) {
  const Vec3 area = area_vector(x);
  const double size = std::sqrt(area.norm());
  const double depth = -body.distance(centroid(x), size);
  if (depth < 0.08 * size) return 0.75 * area.norm() * depth;
  double heights = 0.0;
  for (int i = 0; i < 3; ++i) {
    for (const double lean : {2.0, 1.0, -1.0}) {
      const Vec3 foot = centroid(x) + lean / 3.0 * (x[i] - centroid(x));
      double height = 0.0;
      for (int advance = 0; advance < 3; ++advance) height -= body.distance(foot - height * area.normalized(), size);
      heights += height;
    }
  }
  return area.norm() * heights / 9.0;
}

}  // namespace

ConservativeForces::ConservativeForces(const SurfaceUnknowns& unknowns, const Solids& solids,
                                       const std::vector<Piece>& pieces, const std::vector<Push>& pushes,
                                       const Case& setup, double time, double step)
    : unknowns_(unknowns),
      scene_(unknowns.scene()),
      mesh_(scene_.surface.mesh()),
      setup_(setup),
      time_(time),
      sigma_(setup.liquid.surface_tension(time)),
      forces_(mesh_.vertices.size()),
      lines_(unknowns, sigma_),
      wrenches_(scene_.bodies.size(), Vec6::Zero()),
      body_stiffness_(scene_.bodies.size(), Mat6::Zero()) {
  add_tension();
  add_pressure([&](const Vertex& vertex) { return hydrostatic_pressure(setup, vertex.position); });
  hand_out_tangential_forces(solids, pieces, pushes);
  for (const int v : scene_.surface.owned_vertices())
    lines_.respond(v, forces_[v].free() + pushes[v].free(), solids, time, step);
  add_turning_stiffness();
  for (const int t : scene_.surface.owned_triangles()) {
    if (!mesh_.triangles[t].solid.is_body()) continue;
    add_waterplane_stiffness(mesh_.triangles[t]);
    add_sliver_buoyancy(mesh_.triangles[t]);
  }
}

// f_a = -sigma dA/da = (sigma / 2) n x (b - c), and cyclically for b and c.
void ConservativeForces::add_tension() {
  for (const Triangle& triangle : mesh_.triangles) {
    if (!triangle.is_free()) continue;
    const Corners x = mesh_.positions(triangle);
    const Vec3 pull = 0.5 * sigma_ * area_vector(x).normalized();
    for (int i = 0; i < 3; ++i) forces_[triangle.corners[i]].whole += pull.cross(x[(i + 1) % 3] - x[(i + 2) % 3]);
  }
}

// f_j = the integral of p N_j n dA, for a pressure that is linear in each triangle.
template <class Pressure>
void ConservativeForces::add_pressure(Pressure pressure_at) {
  std::vector<double> pressure;
  pressure.reserve(mesh_.vertices.size());
  for (const Vertex& vertex : mesh_.vertices) pressure.push_back(pressure_at(vertex));
  for (const Triangle& triangle : mesh_.triangles) {
    const Index3& v = triangle.corners;
    const Vec3 twelfth = area_vector(mesh_.positions(triangle)) / 12.0;
    const double sum = pressure[v[0]] + pressure[v[1]] + pressure[v[2]];
    for (const int corner : v) forces_[corner].add((sum + pressure[corner]) * twelfth, !triangle.is_free());
  }
}

// On a mesh the forces have a small part along the surface, which no vertex can answer. Left out, it would push a drop
// or a body along for ever. So a body takes it from the vertices within two radii, and the liquid takes the rest as if
// it were weight, along with its steering.
void ConservativeForces::hand_out_tangential_forces(const Solids& solids, const std::vector<Piece>& pieces,
                                                    const std::vector<Push>& pushes) {
  double reach = 0.0;
  for (const RigidBody& body : scene_.bodies) reach = std::max(reach, 2.0 * body.feature_radius());
  std::vector<Vec3> unbalanced(pieces.size(), Vec3::Zero());
  for (const int v : scene_.surface.owned_vertices()) {
    const Freedom& freedom = unknowns_.freedom(v);
    if (!freedom.contact.free || freedom.contact.body() >= 0 || freedom.contact.solids.size() > 1) continue;
    Vec3 force = tangential(tangential(forces_[v].free() + pushes[v].free(), freedom.direction), freedom.solid_normal);
    solids.visit_bodies(mesh_.vertices[v].position, reach, [&](int b) {
      const double radius = scene_.bodies[b].feature_radius();
      const double share =
          std::min(2.0 - scene_.bodies[b].distance(mesh_.vertices[v].position, 2.0 * radius) / radius, 1.0);
      wrenches_[b].head<3>() += share * force;
      force *= 1.0 - share;
    });
    unbalanced[mesh_.vertices[v].piece] += force;
  }
  if (!unbalanced.empty()) scene_.surface.ranks().sum_each({unbalanced.front().data(), 3 * unbalanced.size()});
  for (std::size_t p = 0; p < scene_.steering.size(); ++p) {
    unbalanced[p] += setup_.liquid.density * pieces[p].volume * scene_.steering[p];
  }
  add_pressure([&](const Vertex& vertex) {
    const Piece& piece = pieces[vertex.piece];
    return unbalanced[vertex.piece].dot(vertex.position - piece.centroid) / piece.volume;
  });
}

// K on the free triangles leaves out the turning of a body under its contact line; this bounds it.
void ConservativeForces::add_turning_stiffness() {
  std::vector<double> line_lengths(scene_.bodies.size(), 0.0);
  for (const int v : scene_.surface.owned_vertices()) {
    if (const int b = unknowns_.freedom(v).contact.body(); b >= 0) line_lengths[b] += unknowns_.freedom(v).line_length;
  }
  for (std::size_t b = 0; b < line_lengths.size(); ++b) {
    const RigidBody& body = scene_.bodies[b];
    const double turning = 2.0 * sigma_ * body.feature_radius() * line_lengths[b];
    for (int k = 3; k < 6; ++k) body_stiffness_[b].col(k) += turning * body.without_symmetric_turn(Vec6::Unit(k));
  }
}

// Archimedes: a body that sinks by a little displaces more by the area inside its waterline, which is the shadow of its
// wet surface. The rule of the edges' middles is exact for the square of that sinking.
void ConservativeForces::add_waterplane_stiffness(const Triangle& triangle) {
  const int b = triangle.solid.body();
  const RigidBody& body = scene_.bodies[b];
  const Corners x = mesh_.positions(triangle);
  const double weight = -setup_.liquid.density * setup_.gravity.dot(area_vector(x)) / 3.0;
  for (int i = 0; i < 3; ++i) {
    const Vec3 middle = 0.5 * (x[i] + x[(i + 1) % 3]);
    const Vec6 sinking = body.outline_wrench(setup_.gravity.normalized(), middle);
    body_stiffness_[b] += weight * sinking * sinking.transpose();
  }
}

// A facet cuts a sliver off a convex body, 1% of a sphere in all, and that sliver displaces liquid too.
void ConservativeForces::add_sliver_buoyancy(const Triangle& triangle) {
  const int b = triangle.solid.body();
  const RigidBody& body = scene_.bodies[b];
  const Corners x = mesh_.positions(triangle);
  wrenches_[b] += body.outline_wrench(-sliver_volume(body, x) * setup_.liquid.density * setup_.gravity, centroid(x));
}

// k_ij = sigma A grad(N_i) . grad(N_j), plus on the diagonal the weight of the liquid that a move along n lifts.
Vec3 ConservativeForces::stiffness(const Triangle& triangle, Mat3& k) const {
  const Corners x = mesh_.positions(triangle);
  const Vec3 area = area_vector(x);
  Mat3 sides;
  sides << x[2] - x[1], x[0] - x[2], x[1] - x[0];
  const double least_area = 1e-3 * sides.squaredNorm() + 1e-9 * square(setup_.domain.spacing);
  k = sigma_ / (4.0 * std::max(area.norm(), least_area)) * sides.transpose() * sides;
  k.diagonal().array() += std::max(-setup_.liquid.density * setup_.gravity.dot(area), 0.0) / 3.0;
  return area.normalized();
}

void ConservativeForces::add_surface_stiffness(BlockSystem& system, double factor) const {
  std::map<std::array<int, 2>, Mat6> between_bodies;
  for (const int t : scene_.surface.owned_triangles()) {
    const Triangle& triangle = mesh_.triangles[t];
    if (!triangle.is_free()) continue;
    Mat3 k;
    const Vec3 normal = stiffness(triangle, k);
    k *= factor;
    // How far each corner moves along the normal, by its own speed and with its body.
    std::array<Terms, 3> own;
    std::array<Vec6, 3> carried;
    Index3 body;
    for (int i = 0; i < 3; ++i) {
      const int v = triangle.corners[i];
      own[i] = unknowns_.speed(v, normal.dot(unknowns_.freedom(v).direction));
      body[i] = unknowns_.freedom(v).contact.body();
      if (body[i] >= 0) carried[i] = unknowns_.wrench(v, normal);
    }
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        add_resistance(system, own[i], own[j], k(i, j));
        if (body[j] < 0) continue;
        const Terms with_body = unknowns_.of_body(body[j], carried[j]);
        add_resistance(system, own[i], with_body, k(i, j));
        add_resistance(system, with_body, own[i], k(i, j));
        if (body[i] < 0) continue;
        between_bodies.try_emplace({body[i], body[j]}, Mat6::Zero()).first->second +=
            k(i, j) * carried[i] * carried[j].transpose();
      }
    }
  }
  for (const auto& [pair, matrix] : between_bodies) add_resistance(system, unknowns_, pair[0], pair[1], matrix);
}

void ConservativeForces::add_to(BlockSystem& system, double tau) const {
  add_surface_stiffness(system, tau * tau);
  for (const int v : scene_.surface.owned_vertices()) {
    add_force(system, unknowns_.along(v, forces_[v]), tau);
  }
  lines_.add_to(system, tau);
  const double share = scene_.surface.ranks().is_root() ? 1.0 : 0.0;
  for (int b = 0; b < static_cast<int>(scene_.bodies.size()); ++b) {
    add_force(system, unknowns_.of_body(b, wrenches_[b] + share * applied_force(setup_, b, time_)), tau);
    add_resistance(system, unknowns_, b, b, tau * tau * body_stiffness_[b]);
  }
}

std::vector<Vec3> ConservativeForces::elastic_forces(const std::vector<Vec3>& motions) const {
  std::vector<Vec3> forces(motions.size(), Vec3::Zero());
  for (const Triangle& triangle : mesh_.triangles) {
    if (!triangle.is_free()) continue;
    const Index3& v = triangle.corners;
    Mat3 k;
    const Vec3 normal = stiffness(triangle, k);
    const Vec3 push = k * Vec3(normal.dot(motions[v[0]]), normal.dot(motions[v[1]]), normal.dot(motions[v[2]]));
    for (int i = 0; i < 3; ++i) forces[v[i]] += push[i] * normal;
  }
  return forces;
}

std::vector<Vec6> ConservativeForces::body_wrenches(const std::vector<Vec6>& displacements,
                                                    const std::vector<Vec3>& more, std::vector<Vec6> wrenches) const {
  for (std::size_t b = 0; b < wrenches.size(); ++b) wrenches[b] += wrenches_[b] - body_stiffness_[b] * displacements[b];
  for (const int v : scene_.surface.owned_vertices()) {
    if (const int b = unknowns_.freedom(v).contact.body(); b >= 0) {
      wrenches[b] += unknowns_.wrench(v, forces_[v].whole + more[v]);
    }
  }
  sum_wrenches(scene_.surface.ranks(), wrenches);
  return wrenches;
}

}  // namespace meniscus::membrane
