#pragma once

#include <functional>
#include <string>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/surface/surface.hpp"

namespace meniscus {

/// All that has a position: the state of the model, less the grid's fields.
struct Scene {
  Surface surface;
  std::vector<RigidBody> bodies;
  std::vector<double> volumes;  ///< that each piece of liquid must keep
};

/// For messages.
std::string place_text(const Vec3& point);
/// Where the surface moves fastest, as such a text. Collective.
std::string fastest_place(const Surface& surface);

/// Moves the bodies, with the mesh that wets them, and every other vertex by `displacement(index, vertex)`, keeping it
/// on its solids and out of the rest. If the move stands for some `duration`, a contact line that an edge holds back
/// loses that part of its drift. Collective.
void move_scene(Scene& scene, const Case& setup, std::vector<RigidBody> moved_bodies,
                const std::function<Vec3(int, Vertex&)>& displacement, double duration = 0.0);

/// Remeshes, and labels the pieces. Collective.
void repair_surface(Scene& scene, const Case& setup);

/// Shifts each piece's free surface along its normals until the piece has its volume. Collective.
void restore_volumes(Scene& scene);

/// Gives each vertex to the rank that now holds its column under `partition`. Collective.
inline void redistribute(Scene& scene, const Partition& partition) {
  scene.surface = Surface(partition, scene.surface.owned_part());
}

}  // namespace meniscus
