#include "membrane/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "membrane/air/room.hpp"
#include "membrane/droplets/droplets.hpp"
#include "membrane/solids.hpp"
#include "meniscus/bodies/collision.hpp"
#include "meniscus/bodies/linkage.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/grid/grid.hpp"

namespace meniscus::membrane {
namespace {

/// The rigid move from one pose of a body to another, less its turn about the axes of symmetry.
Eigen::Isometry3d outline_move(const RigidBody& from, const RigidBody& to) {
  const Eigen::AngleAxisd whole(to.rotation * from.rotation.conjugate());
  const Vec3 turn = from.without_symmetric_turn(stacked(Vec3::Zero(), whole.angle() * whole.axis())).tail<3>();
  return Eigen::Translation3d(to.position) * Eigen::AngleAxisd(turn.norm(), turn.normalized()) *
         Eigen::Translation3d(-from.position);
}

/// Takes vertices from among the bodies' old poses to among their new ones.
class Carrier {
 public:
  Carrier(const Case& setup, const std::vector<RigidBody>& before, const std::vector<RigidBody>& after)
      : domain_(setup.domain), before_(before), after_(after), solids_(setup, after) {
    for (std::size_t b = 0; b < before.size(); ++b) {
      outline_moves_.push_back(outline_move(before[b], after[b]));
      const double turn = before[b].rotation.angularDistance(after[b].rotation);
      const double shift = (after[b].position - before[b].position).norm();
      farthest_ = std::max(farthest_, shift + turn * before[b].outer_radius());
    }
  }

  Vec3 with_material(int body, const Vec3& point) const { return after_[body].to_tank(before_[body].to_body(point)); }
  /// For no body, which is -1, the point stays.
  Vec3 with_outline(int body, const Vec3& point) const { return body >= 0 ? outline_moves_[body] * point : point; }

  /// Moves a vertex from `start` by as much of `own` as the solids allow.
  void slide(Vertex& vertex, const Contact& contact, const Vec3& start, Vec3 own, double duration) const {
    const SolidId rough = contact.body() >= 0 ? SolidId::of_body(contact.body()) : tank_floor;
    if (contact.free && contact.solids.contains(rough) && !domain_.is_plane(rough)) {
      const Vec3 held_back = (1.0 - solids_.slide_share(rough, start, start + own)) * own;
      own -= held_back;
      if (duration > 0.0) vertex.mean_velocity -= held_back / duration;
    }
    const Vec3 origin = std::exchange(vertex.position, start + own);
    solids_.visit_bodies(vertex.position, farthest_ + own.norm(), [&](int other) {
      if (other == contact.body() || !contact.free) return;
      vertex.position = solids_.stopped_by(other, with_material(other, origin), vertex.position);
    });
    solids_.place(vertex, contact);
    if (duration > 0.0 && vertex.touching != no_solid) stop_approach(vertex, contact);
  }

 private:
  /// A vertex that a solid blocks loses its speed towards it, or the solve would count a flow that never happens.
  void stop_approach(Vertex& vertex, const Contact& contact) const {
    const auto velocity_of = [&](int body) -> Vec3 {
      return body < 0 ? Vec3::Zero() : after_[body].outline_motion_at(after_[body].mean_velocity, vertex.position);
    };
    const Vec3 normal = solids_.nearest(vertex.touching, vertex.position).normal;
    const Vec3 blocker = velocity_of(vertex.touching.is_body() ? vertex.touching.body() : -1);
    const double approach = -(vertex.mean_velocity + velocity_of(contact.body()) - blocker).dot(normal);
    if (approach <= 0.0) return;
    const double own_approach = -vertex.mean_velocity.dot(normal);
    if (contact.is_dry() || own_approach < approach) {
      vertex.mean_velocity += approach * normal;
    } else {
      vertex.mean_velocity *= 1.0 - approach / own_approach;  // a contact line keeps to its one direction
    }
  }

  const Domain& domain_;
  const std::vector<RigidBody>& before_;
  const std::vector<RigidBody>& after_;
  Solids solids_;
  std::vector<Eigen::Isometry3d> outline_moves_;
  double farthest_ = 0.0;  ///< that any point of a body moves
};

}  // namespace

std::string place_text(const Vec3& point) {
  return fmt::format("({:.4g}, {:.4g}, {:.4g}) m", point.x(), point.y(), point.z());
}

std::string fastest_place(const Surface& surface) {
  Vertex fastest;
  for (const int v : surface.owned_vertices()) {
    if (surface.mesh().vertices[v].mean_velocity.norm() >= fastest.mean_velocity.norm())
      fastest = surface.mesh().vertices[v];
  }
  const double speed = surface.owned_vertices().empty() ? -1.0 : fastest.mean_velocity.norm();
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
  const RoomKeeper keeper(scene, setup.domain);
  const std::vector<RigidBody> before = std::exchange(scene.bodies, std::move(moved_bodies));
  const Carrier carrier(setup, before, scene.bodies);
  const std::vector<Contact>& contacts = scene.surface.contacts();
  std::optional<std::string> finding;
  scene.surface.change_vertices([&](int v, Vertex& vertex) {
    const Contact& contact = contacts[v];
    const int b = contact.body();
    if (b >= 0) vertex.mean_velocity -= before[b].outline_motion_at(before[b].mean_velocity, vertex.position);
    const Vec3 old_position = vertex.position;
    const double old_edge = vertex.edge_length;
    const Vec3 own = displacement(v, vertex);
    const Vec3 start = carrier.with_outline(b, vertex.position);
    if (!((start + own - vertex.position).norm() < Grid::halo * setup.domain.resolution(old_position))) {
      finding = "the surface leaps several cells near " + place_text(vertex.position);
      return;
    }
    const bool is_fixed_to_body = b >= 0 && contact.surfaces() == 1;
    if (is_fixed_to_body) {
      vertex.position = carrier.with_material(b, vertex.position);
    } else {
      carrier.slide(vertex, contact, start, own, duration);
    }
    if (b >= 0)
      vertex.mean_velocity += scene.bodies[b].outline_motion_at(scene.bodies[b].mean_velocity, vertex.position);
    const double change = (vertex.position - old_position).norm() + std::abs(vertex.edge_length - old_edge);
    if (!is_fixed_to_body) vertex.travel += static_cast<float>(change / vertex.edge_length);
  });
  if (const auto first = scene.surface.ranks().first_finding(finding)) throw StepError(*first);
  keeper.follow(scene);
}

void redistribute(Scene& scene, const Partition& partition) {
  scene.surface.redistribute(partition);
  if (partition.ranks().any(!scene.droplets.empty())) redistribute_droplets(scene);
}

}  // namespace meniscus::membrane
