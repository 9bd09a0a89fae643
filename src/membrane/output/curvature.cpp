#include "membrane/output/curvature.hpp"

#include "membrane/contact_lines/line_edges.hpp"
#include "membrane/energy/energy.hpp"

namespace meniscus::membrane {

// The gradient of the area at a vertex is kappa times that of the volume, plus on a contact line the surface's pull
// along its true tangent. That gives the angle to second order, where a chord gives it to first.
std::vector<LocalShape> find_local_shapes(const Scene& scene, const Case& setup) {
  const Mesh& mesh = scene.surface.mesh();
  const Solids solids(setup, scene.bodies);
  const std::vector<Freedom> freedoms = find_freedoms(scene, solids);
  const Loads unit_tension{1.0, Vec3::Zero(), {}, {}};
  Forces forces(scene);
  tension_term().add_forces({setup, scene, unit_tension}, freedoms, forces);

  std::vector<LocalShape> shapes(mesh.vertices.size());
  for (const int v : scene.surface.owned_vertices()) {
    if (!freedoms[v].contact.is_dry()) continue;
    shapes[v].curvature = -forces.on_vertices[v].whole.dot(freedoms[v].direction) / freedoms[v].free_area.norm();
  }
  scene.surface.share(shapes);
  std::vector<Eigen::Vector2d> sums(shapes.size(), Eigen::Vector2d::Zero());  // over dry neighbours: kappa, and 1
  for (const Triangle& triangle : mesh.triangles) {
    for (const int v : triangle.corners) {
      const int next = triangle.from(v)[1];
      if (freedoms[next].contact.is_dry()) sums[v] += Eigen::Vector2d(shapes[next].curvature, 1.0);
    }
  }
  for (const HalfEdge& edge : find_half_edges(scene.surface, freedoms, solids)) {
    const int v = edge.vertex;
    const Freedom& freedom = freedoms[v];
    shapes[v] = {sums[v][1] > 0.0 ? sums[v][0] / sums[v][1] : 0.0, edge.angle};
    if (freedom.contact.solids.size() > 1) continue;  // in a crease it has an angle on each solid, of which this is one
    const Vec3 pull = forces.on_vertices[v].whole + shapes[v].curvature * freedom.free_area;
    shapes[v].contact_angle =
        std::clamp(0.5 * pi + std::atan2(pull.dot(freedom.direction), pull.dot(freedom.solid_normal)), 0.0, pi);
  }
  return shapes;
}

}  // namespace meniscus::membrane
