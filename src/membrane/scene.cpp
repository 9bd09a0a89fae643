#include "scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "meniscus/core/error.hpp"
#include "meniscus/grid/grid.hpp"
#include "meniscus/surface/pieces.hpp"
#include "meniscus/surface/remesh.hpp"
#include "solids.hpp"

namespace meniscus {

std::string place_text(const Vec3& point) {
  return fmt::format("({:.4g}, {:.4g}, {:.4g}) m", point.x(), point.y(), point.z());
}

std::string fastest_place(const Surface& surface) {
  Vertex fastest;
  for (const int v : surface.owned_vertices()) {
    if (surface.mesh().vertices[v].drift.norm() >= fastest.drift.norm()) fastest = surface.mesh().vertices[v];
  }
  const double speed = surface.owned_vertices().empty() ? -1.0 : fastest.drift.norm();
  const bool here = speed == surface.ranks().max(speed);
  return surface.ranks().first_finding(here ? std::optional(place_text(fastest.position)) : std::nullopt).value_or("");
}

void move_scene(Scene& scene, const Case& setup, std::vector<RigidBody> moved_bodies,
                const std::function<Vec3(int, Vertex&)>& displacement, double duration) {
  const std::vector<RigidBody> before = std::exchange(scene.bodies, std::move(moved_bodies));
  const Solids solids(setup, scene.bodies);
  const std::vector<Contact> contacts = scene.surface.mesh().contacts();
  const double longest = Grid::halo * setup.domain.spacing;
  std::optional<std::string> finding;
  scene.surface.change_vertices([&](int v, Vertex& vertex) {
    const Contact& contact = contacts[v];
    const int b = contact.body();
    Vec3 target = vertex.position + displacement(v, vertex);
    if (!((target - vertex.position).norm() < longest)) {
      finding = "the surface leaps several cells near " + place_text(vertex.position);
      return;
    }
    if (b >= 0) {
      const Vec3 carried = scene.bodies[b].to_tank(before[b].to_body(vertex.position));
      if (contact.surfaces() == 1) {
        vertex.position = carried;
        return;
      }
      const double share = contact.free ? solids.slide_share(first_body + b, carried, target) : 0.0;
      const Vec3 held_back = (1.0 - share) * (target - carried);
      target -= held_back;
      if (duration > 0.0) vertex.drift -= held_back / duration;
    }
    vertex.position = target;
    solids.place(vertex, contact);
  });
  if (const auto first = scene.surface.ranks().first_finding(finding)) throw StepError(*first);
}

void repair_surface(Scene& scene, const Case& setup) {
  remesh(scene.surface, Solids(setup, scene.bodies), RemeshLimits::running(), open_edge_length(setup));
  const bool had_liquid = !scene.volumes.empty();
  scene.volumes = label_pieces(scene.surface, scene.volumes);
  if (had_liquid && scene.volumes.empty()) throw StepError("the liquid has become too small for its mesh to follow");
}

void restore_volumes(Scene& scene) {
  const Mesh& mesh = scene.surface.mesh();
  const std::vector<Contact> contacts = mesh.contacts();
  std::vector<Vec3> free_area(mesh.vertices.size(), Vec3::Zero());
  for (const Triangle& triangle : mesh.triangles) {
    if (!triangle.is_free()) continue;
    const Vec3 third = area_vector(mesh.positions(triangle)) / 3.0;
    for (const int v : triangle.corners) free_area[v] += third;
  }
  // Each vertex moves by a multiple of its normal, or of the normal's part along the tank's sides that it lies on.
  std::vector<Vec3> shift(mesh.vertices.size(), Vec3::Zero());
  std::vector<double> gain(scene.volumes.size(), 0.0);
  for (const int v : scene.surface.owned_vertices()) {
    if (!contacts[v].free || contacts[v].body() >= 0) continue;
    shift[v] = free_area[v].normalized();
    for (const int side : contacts[v].solids) shift[v][side / 2] = 0.0;
    gain[mesh.vertices[v].piece] += shift[v].dot(free_area[v]);
  }
  scene.surface.ranks().sum_each(gain);

  constexpr int most_rounds = 8;
  const double longest = 0.1 * scene.surface.partition().lattice().spacing;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Piece> pieces = measure_pieces(scene.surface, scene.volumes.size());
    std::vector<double> distance(pieces.size(), 0.0);
    for (std::size_t p = 0; p < pieces.size(); ++p) {
      const double missing = scene.volumes[p] - pieces[p].volume;
      if (gain[p] > 0.0 && std::abs(missing) > 1e-12 * scene.volumes[p]) {
        distance[p] = std::clamp(missing / gain[p], -longest, longest);
      }
    }
    if (std::all_of(distance.begin(), distance.end(), [](double d) { return d == 0.0; })) return;
    scene.surface.change_vertices([&](int v, Vertex& vertex) { vertex.position += distance[vertex.piece] * shift[v]; });
  }
}

}  // namespace meniscus
