#include "meniscus/model/solid_frames.hpp"

#include <cstdint>

#include "meniscus/geometry/terrain.hpp"

namespace meniscus {
namespace {

MeshFrame bodies_frame(const std::vector<RigidBody>& bodies, const Communicator& ranks) {
  MeshFrame frame{{}, {}, {{"velocity", 3, {}}}, {{"body", 1, {}}}};
  for (std::size_t b = 0; ranks.is_root() && b < bodies.size(); ++b) {
    const TriangleMesh mesh = bodies[b].shape->triangulation();
    const auto first = static_cast<std::int64_t>(frame.points.size());
    for (const Vec3& point : mesh.points) {
      frame.points.push_back(bodies[b].to_tank(point));
      append(frame.point_data[0], bodies[b].motion_at(bodies[b].velocity, frame.points.back()));
    }
    for (const Index3& v : mesh.triangles) frame.triangles.push_back({first + v[0], first + v[1], first + v[2]});
    frame.triangle_data[0].values.resize(frame.triangles.size(), static_cast<double>(b));
  }
  return frame;
}

MeshFrame terrain_frame(const Terrain& terrain, const Communicator& ranks) {
  if (!ranks.is_root()) return {};
  TriangleMesh mesh = terrain.triangulation();
  MeshFrame frame{std::move(mesh.points), {}, {}, {}};
  for (const Index3& v : mesh.triangles) frame.triangles.push_back({v[0], v[1], v[2]});
  return frame;
}

}  // namespace

void add_solid_frames(std::vector<Frame>& frames, const Domain& domain, const std::vector<RigidBody>& bodies,
                      const Communicator& ranks) {
  if (!bodies.empty()) frames.push_back({"bodies", bodies_frame(bodies, ranks)});
  if (domain.terrain) frames.push_back({"terrain", terrain_frame(*domain.terrain, ranks), true});
}

}  // namespace meniscus
