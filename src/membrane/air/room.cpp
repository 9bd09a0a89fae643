#include "membrane/air/room.hpp"

#include <algorithm>
#include <map>

#include "membrane/contact_lines/line_edges.hpp"

namespace meniscus::membrane {
namespace {

/// Sums over the contact lines of one pocket on one solid, about the tank's centre.
struct Rim {
  int pocket = 0;
  SolidId solid;
  Vec3 area = Vec3::Zero();    ///< the integral of x cross dx / 2
  Vec3 moment = Vec3::Zero();  ///< of -x^2 dx / 2

  Rim& operator+=(const Rim& other) {
    area += other.area;
    moment += other.moment;
    return *this;
  }
};

/// Collective.
std::map<std::pair<int, SolidId>, Rim> find_rims(const Scene& scene, const Vec3& origin) {
  const Mesh& mesh = scene.surface.mesh();
  std::vector<char> on_line(mesh.vertices.size(), 0);
  for (const Triangle& triangle : mesh.triangles) {
    for (const int v : triangle.corners)
      on_line[v] |= !triangle.is_free() && scene.air.pocket_at(mesh.vertices[v]) != no_pocket ? 1 : 0;
  }
  std::map<std::pair<int, SolidId>, Rim> rims;
  const auto add = [&](const Rim& rim) {
    rims.try_emplace({rim.pocket, rim.solid}, Rim{rim.pocket, rim.solid}).first->second += rim;
  };
  for (const LineEdge& edge : find_line_edges(mesh, [&](int v) { return on_line[v] != 0; })) {
    if (!std::ranges::binary_search(scene.surface.owned_vertices(), edge.ends[0])) continue;
    const Vec3 a = mesh.vertices[edge.ends[0]].position - origin;
    const Vec3 b = mesh.vertices[edge.ends[1]].position - origin;
    add({scene.air.pocket_at(mesh.vertices[edge.ends[0]]), edge.solid, 0.5 * a.cross(b),
         (a.squaredNorm() + a.dot(b) + b.squaredNorm()) / 6.0 * (a - b)});
  }
  std::vector<Rim> mine;
  for (const auto& [key, rim] : std::exchange(rims, {})) mine.push_back(rim);
  for (const Rim& rim : scene.surface.ranks().gather_all(mine)) add(rim);
  return rims;
}

bool is_flush(const RigidBody& body, SolidId side, const Domain& domain) {
  const double plane = side.coordinate(domain.bounds());
  const Bounds box = body.bounds(0.01 * domain.resolution(body.position));
  return domain.is_plane(side) && box.min()[side.axis()] <= plane && plane <= box.max()[side.axis()];
}

}  // namespace

// A rigid motion has no divergence, so its flux through a dry face is a line integral round that face (Stokes). Where a
// body is flush with a side of the tank, the loop closes along that side, through which it has no flux.
std::vector<DryFace> find_dry_faces(const Scene& scene, const Domain& domain) {
  if (scene.air.empty() || scene.bodies.empty()) return {};
  const Vec3 origin = domain.bounds().center();
  const std::map<std::pair<int, SolidId>, Rim> rims = find_rims(scene, origin);
  std::vector<DryFace> faces;
  for (auto [key, rim] : rims) {
    if (!rim.solid.is_body()) continue;
    const RigidBody& body = scene.bodies[rim.solid.body()];
    for (const SolidId side : tank_sides) {
      const auto on_side = rims.find({rim.pocket, side});
      if (on_side != rims.end() && is_flush(body, side, domain)) rim += on_side->second;
    }
    faces.push_back({rim.pocket, rim.solid.body(),
                     body.without_symmetric_turn(shifted(stacked(rim.area, rim.moment), body.position - origin))});
  }
  return faces;
}

RoomKeeper::RoomKeeper(const Scene& before, const Domain& domain)
    : domain_(domain), faces_(find_dry_faces(before, domain)) {
  if (before.air.empty()) return;
  for (const Vertex& vertex : before.surface.mesh().vertices) positions_.push_back(vertex.position);
  bodies_ = before.bodies;
}

// A triangle's area vector is quadratic along the move, so Simpson's rule gives the volume that it sweeps.
void RoomKeeper::follow(Scene& after) const {
  if (after.air.empty()) return;
  const Mesh& mesh = after.surface.mesh();
  std::vector<double> swept(after.air.pockets.size(), 0.0);
  for (const int t : after.surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const int pocket = triangle.is_free() ? after.air.pocket_at(mesh, triangle) : no_pocket;
    if (pocket == no_pocket) continue;
    const Corners from = {positions_[triangle.corners[0]], positions_[triangle.corners[1]],
                          positions_[triangle.corners[2]]};
    const Corners to = mesh.positions(triangle);
    const Corners halfway = {0.5 * (from[0] + to[0]), 0.5 * (from[1] + to[1]), 0.5 * (from[2] + to[2])};
    swept[pocket] +=
        (area_vector(from) + 4.0 * area_vector(halfway) + area_vector(to)).dot(centroid(to) - centroid(from)) / 6.0;
  }
  after.surface.ranks().sum_each(swept);
  for (std::size_t p = 0; p < swept.size(); ++p) after.air.pockets[p].room -= swept[p];

  for (const std::vector<DryFace>& faces : {faces_, find_dry_faces(after, domain_)}) {
    for (const auto& [pocket, b, swelling] : faces) {
      const Eigen::AngleAxisd turn(after.bodies[b].rotation * bodies_[b].rotation.conjugate());
      after.air.pockets[pocket].room +=
          0.5 * swelling.dot(stacked(after.bodies[b].position - bodies_[b].position, turn.angle() * turn.axis()));
    }
  }
}

void collect_swept_volumes(Scene& scene) {
  if (!scene.air.empty()) {
    const Mesh& mesh = scene.surface.mesh();
    std::vector<double> swept(scene.air.pockets.size(), 0.0);
    for (const int t : scene.surface.owned_triangles()) {
      const int pocket = scene.air.pocket_at(mesh, mesh.triangles[t]);
      if (pocket != no_pocket && mesh.triangles[t].is_free()) swept[pocket] += mesh.triangles[t].swept;
    }
    scene.surface.ranks().sum_each(swept);
    for (std::size_t p = 0; p < swept.size(); ++p) scene.air.pockets[p].room -= swept[p];
  }
  scene.surface.change_triangles([](Triangle& triangle) { triangle.swept = 0.0; });
}

}  // namespace meniscus::membrane
