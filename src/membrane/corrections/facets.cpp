#include "membrane/corrections/facets.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace meniscus::membrane {
namespace {

// On a smooth solid each side sags by an eighth of its length times the turn of the normal along it, and the mean of
// the three sags is the mean height of a parabolic cap.
std::optional<double> smooth_sliver_volume(const std::vector<Freedom>& freedoms, const Index3& corners,
                                           const Corners& x) {
  constexpr double gentle = 0.6;  // the cosine of that turn
  const Vec3 area = area_vector(x);
  double sags = 0.0;
  for (int i = 0; i < 3; ++i) {
    const Vec3& normal = freedoms[corners[i]].solid_normal;
    const Vec3& next = freedoms[corners[(i + 1) % 3]].solid_normal;
    if (freedoms[corners[i]].on_sharp_edge || normal.dot(next) < gentle || normal.dot(area) >= 0.0) return std::nullopt;
    sags += (next - normal).dot(x[(i + 1) % 3] - x[i]) / 8.0;
  }
  return area.norm() * sags / 3.0;
}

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

// On a mesh the forces have a small part along the surface, which no vertex can answer. Left out, it would push a drop
// or a body along for ever. So a body takes it from the vertices within two radii, and the liquid takes the rest.
void hand_out_tangential_forces(const Kinematics& kinematics, const std::vector<Push>& forces,
                                const std::vector<Push>& pushes, FacetForces& facets) {
  const std::vector<RigidBody>& bodies = kinematics.scene.bodies;
  double reach = 0.0;
  for (const RigidBody& body : bodies) reach = std::max(reach, 2.0 * body.feature_radius());
  for (const int v : kinematics.owned_vertices()) {
    const Freedom& freedom = kinematics.freedoms[v];
    const Vertex& vertex = kinematics.mesh().vertices[v];
    if (!freedom.contact.free || freedom.contact.body() >= 0 || freedom.contact.solids.size() > 1) continue;
    if (vertex.touching != no_solid) continue;  // the solid answers it
    Vec3 force = tangential(tangential(forces[v].free() + pushes[v].free(), freedom.direction), freedom.solid_normal);
    kinematics.solids.visit_bodies(vertex.position, reach, [&](int b) {
      const double radius = bodies[b].feature_radius();
      const double share = std::min(2.0 - bodies[b].distance(vertex.position, 2.0 * radius) / radius, 1.0);
      facets.pulls[b] += share * force;
      force *= 1.0 - share;
    });
    facets.on_pieces[vertex.piece] += force;
  }
  if (facets.on_pieces.empty()) return;
  kinematics.scene.surface.ranks().sum_each({facets.on_pieces.front().data(), 3 * facets.on_pieces.size()});
}

}  // namespace

FacetForces find_facet_forces(const Configuration& at, const Kinematics& kinematics, const std::vector<Push>& forces,
                              const std::vector<Push>& pushes) {
  const std::size_t bodies = at.scene.bodies.size();
  FacetForces facets{
      {}, std::vector<Vec3>(bodies, Vec3::Zero()), std::vector<Vec3>(kinematics.pieces.size(), Vec3::Zero())};
  hand_out_tangential_forces(kinematics, forces, pushes, facets);
  for (const Vec3& pull : facets.pulls) facets.on_bodies.push_back(stacked(pull, Vec3::Zero()));

  // A facet cuts a sliver off a convex body, 1% of a sphere in all, and that sliver displaces liquid too.
  for (const int t : at.scene.surface.owned_triangles()) {
    const Triangle& triangle = kinematics.mesh().triangles[t];
    if (!triangle.solid.is_body()) continue;
    const RigidBody& body = at.scene.bodies[triangle.solid.body()];
    const Corners x = kinematics.mesh().positions(triangle);
    const std::optional<double> smooth = smooth_sliver_volume(kinematics.freedoms, triangle.corners, x);
    const Vec3 buoyancy = -(smooth ? *smooth : sliver_volume(body, x)) * at.setup.liquid.density * at.loads.gravity;
    facets.on_bodies[triangle.solid.body()] += body.outline_wrench(buoyancy, centroid(x));
  }
  return facets;
}

}  // namespace meniscus::membrane
