#include "scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "droplets.hpp"
#include "meniscus/bodies/collision.hpp"
#include "meniscus/bodies/linkage.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/grid/grid.hpp"
#include "solids.hpp"

namespace meniscus {
namespace {

/// The rigid move from one pose of a body to another, less its turn about the axes of symmetry.
Eigen::Isometry3d outline_move(const RigidBody& from, const RigidBody& to) {
  const Eigen::AngleAxisd whole(to.rotation * from.rotation.conjugate());
  const Vec3 turn = from.without_symmetric_turn(stacked(Vec3::Zero(), whole.angle() * whole.axis())).tail<3>();
  return Eigen::Translation3d(to.position) * Eigen::AngleAxisd(turn.norm(), turn.normalized()) *
         Eigen::Translation3d(-from.position);
}

}  // namespace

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

std::vector<RigidBody> displaced(std::vector<RigidBody> bodies, const std::vector<Vec6>& displacements,
                                 const Case& setup, double time) {
  for (std::size_t b = 0; b < bodies.size(); ++b) bodies[b].displace(displacements[b]);
  pose_limbs(bodies, setup, time);
  separate(bodies, Enclosure(setup.domain));
  return bodies;
}

void move_scene(Scene& scene, const Case& setup, std::vector<RigidBody> moved_bodies,
                const std::function<Vec3(int, Vertex&)>& displacement, double duration) {
  const std::vector<RigidBody> before = std::exchange(scene.bodies, std::move(moved_bodies));
  std::vector<Eigen::Isometry3d> outline_moves;
  double farthest = 0.0;  // that any point of a body moves
  for (std::size_t b = 0; b < before.size(); ++b) {
    outline_moves.push_back(outline_move(before[b], scene.bodies[b]));
    const double turn = before[b].rotation.angularDistance(scene.bodies[b].rotation);
    farthest =
        std::max(farthest, (scene.bodies[b].position - before[b].position).norm() + turn * before[b].outer_radius());
  }
  const Solids solids(setup, scene.bodies);
  const std::vector<Contact> contacts = scene.surface.mesh().contacts();
  const double longest = Grid::halo * setup.domain.spacing;
  std::optional<std::string> finding;
  scene.surface.change_vertices([&](int v, Vertex& vertex) {
    const Contact& contact = contacts[v];
    const int b = contact.body();
    if (b >= 0) vertex.drift -= before[b].outline_motion_at(before[b].drift, vertex.position);
    const Vec3 old_position = vertex.position;
    const double old_edge = vertex.edge_length;
    Vec3 own = displacement(v, vertex);
    const Vec3 start = b >= 0 ? outline_moves[b] * vertex.position : vertex.position;
    if (!((start + own - vertex.position).norm() < longest)) {
      finding = "the surface leaps several cells near " + place_text(vertex.position);
      return;
    }
    if (b >= 0 && contact.surfaces() == 1) {
      vertex.position = scene.bodies[b].to_tank(before[b].to_body(vertex.position));
    } else {
      const int rough = b >= 0 ? first_body + b : tank_floor;
      if (contact.free && contact.solids.contains(rough) && !is_plane(setup.domain, rough)) {
        const Vec3 held_back = (1.0 - solids.slide_share(rough, start, start + own)) * own;
        own -= held_back;
        if (duration > 0.0) vertex.drift -= held_back / duration;
      }
      const Vec3 origin = std::exchange(vertex.position, start + own);
      solids.visit_bodies(vertex.position, farthest + own.norm(), [&](int other) {
        if (other == b || !contact.free) return;
        vertex.position =
            solids.stopped_by(other, scene.bodies[other].to_tank(before[other].to_body(origin)), vertex.position);
      });
      solids.place(vertex, contact);
    }
    if (b >= 0) vertex.drift += scene.bodies[b].outline_motion_at(scene.bodies[b].drift, vertex.position);
    const double change = (vertex.position - old_position).norm() + std::abs(vertex.edge_length - old_edge);
    vertex.travel += static_cast<float>(change / vertex.edge_length);
  });
  if (const auto first = scene.surface.ranks().first_finding(finding)) throw StepError(*first);
}

void redistribute(Scene& scene, const Partition& partition) {
  scene.surface = Surface(partition, scene.surface.owned_part());
  if (partition.ranks().any(!scene.droplets.empty())) redistribute_droplets(scene);
}

}  // namespace meniscus
