#include "membrane/corrections/momentum.hpp"

#include "membrane/solids.hpp"

namespace meniscus::membrane {
namespace {

/// For each piece, 1 along the axes on which a solid may push it. Collective.
Eigen::Array3Xd pushed_axes(const Scene& scene, const Case& setup) {
  const Mesh& mesh = scene.surface.mesh();
  Eigen::Array3Xd pushed = Eigen::Array3Xd::Zero(3, std::ssize(scene.volumes));
  const auto meet = [&](int piece, SolidId solid) {
    if (solid == no_solid) return;
    const auto is_smooth = [&](const Wetting& wall) {
      return !holds_liquid(wall) && !wall.receding_angle && wall.line_friction == 0.0;
    };
    if (setup.domain.is_plane(solid) && is_smooth(setup.domain.side(solid).wetting)) {
      pushed(solid.axis(), piece) = 1.0;
    } else {
      pushed.col(piece) = 1.0;
    }
  };
  for (const Triangle& triangle : mesh.triangles) meet(mesh.vertices[triangle.corners[0]].piece, triangle.solid);
  for (const Vertex& vertex : mesh.vertices) meet(vertex.piece, vertex.touching);
  scene.surface.ranks().max_each({pushed.data(), static_cast<std::size_t>(pushed.size())});
  return pushed;
}

}  // namespace

std::vector<Vec3> steer_pieces(Scene& scene, const Step& step) {
  const Case& setup = step.setup;
  const double dt = step.weights.dt;
  constexpr double gain = 0.5;  // the mesh measures velocities with some noise, which a full correction would pass on
  if (setup.membrane.thickness > 0.0) return {};  // the membrane holds some of the momentum
  const Eigen::Array3Xd pushed = pushed_axes(scene, setup);
  const std::vector<Vec3> velocities = (pushed == 0.0).any() ? measure_velocities(scene.surface, scene.volumes.size())
                                                             : std::vector<Vec3>(scene.volumes.size(), Vec3::Zero());
  std::vector<Vec3> steering;
  for (int p = 0; p < std::ssize(scene.targets); ++p) {
    TargetVelocity& target = scene.targets[p];
    const Eigen::Array<bool, 3, 1> is_free = pushed.col(p) == 0.0;
    target.velocity = (target.known && is_free).select(target.velocity, velocities[p]);
    target.known = is_free;
    steering.emplace_back(gain * (target.velocity - velocities[p]) / dt);
    target.velocity += dt * step.loads.gravity;
  }
  return steering;
}

}  // namespace meniscus::membrane
