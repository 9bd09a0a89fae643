#include "membrane/corrections/momentum.hpp"

#include "membrane/contact_lines/air_film.hpp"
#include "membrane/ports/port.hpp"

namespace meniscus::membrane {
namespace {

/// For each piece, 1 along the axes on which a solid may push it. Collective.
Eigen::Array3Xd pushed_axes(const Scene& scene, const Step& step) {
  const Case& setup = step.setup;
  const Mesh& mesh = scene.surface.mesh();
  Eigen::Array3Xd pushed = Eigen::Array3Xd::Zero(3, std::ssize(scene.volumes));
  const std::vector<Port> ports = find_ports(setup, scene.bodies);
  const auto meet = [&](int piece, SolidId solid) {
    if (solid == no_solid) return;
    const auto is_smooth = [&](const Side& side) {
      const Wetting& wall = side.wetting;
      return !holds_liquid(wall) && !wall.receding_angle && wall.line_friction == 0.0 &&
             side.kind != Side::Kind::absorbing && !is_open_anywhere(ports, solid);
    };
    if (setup.domain.is_plane(solid) && is_smooth(setup.domain.side(solid))) {
      pushed(solid.axis(), piece) = 1.0;
    } else {
      pushed.col(piece) = 1.0;
    }
  };
  for (const Triangle& triangle : mesh.triangles) meet(mesh.vertices[triangle.corners[0]].piece, triangle.solid);
  // A pocket of air pushes a piece whose sheet does not close round it.
  for (std::size_t t = 0; !scene.air.empty() && t < mesh.triangles.size(); ++t) {
    const Triangle& triangle = mesh.triangles[t];
    if (!triangle.is_free() && scene.air.pocket_at(mesh, triangle) != no_pocket) {
      pushed.col(mesh.vertices[triangle.corners[0]].piece) = 1.0;
    }
  }
  const Solids solids(setup, scene.bodies);
  const AirFilm film(setup, step.loads, solids);
  for (const Vertex& vertex : mesh.vertices) {
    meet(vertex.piece, vertex.touching);
    if (const std::optional<AirFilm::Gap> gap = film.gap_at(vertex)) meet(vertex.piece, gap->solid);
  }
  scene.surface.ranks().max_each({pushed.data(), static_cast<std::size_t>(pushed.size())});
  return pushed;
}

}  // namespace

// Once the vertices have moved on, their old velocities along the surface would count as flux through it.
void measure_shortfalls(Scene& scene) {
  const auto is_known = [](const TargetVelocity& target) { return target.known.any(); };
  if (std::ranges::none_of(scene.targets, is_known)) return;
  const std::vector<Vec3> velocities = measure_velocities(scene.surface, scene.volumes.size());
  for (std::size_t p = 0; p < velocities.size(); ++p)
    scene.targets[p].shortfall = scene.targets[p].velocity - velocities[p];
}

std::vector<Vec3> steer_pieces(Scene& scene, const Step& step) {
  const Case& setup = step.setup;
  const double dt = step.weights.dt;
  constexpr double gain = 0.5;  // the mesh measures velocities with some noise, which a full correction would pass on
  if (setup.membrane.thickness > 0.0) return {};  // the membrane holds some of the momentum
  const Eigen::Array3Xd pushed = pushed_axes(scene, step);
  bool is_newly_free = false;
  for (int p = 0; p < std::ssize(scene.targets); ++p)
    is_newly_free |= (pushed.col(p) == 0.0 && !scene.targets[p].known).any();
  const std::vector<Vec3> velocities = is_newly_free ? measure_velocities(scene.surface, scene.volumes.size())
                                                     : std::vector<Vec3>(scene.volumes.size(), Vec3::Zero());
  std::vector<Vec3> steering;
  for (int p = 0; p < std::ssize(scene.targets); ++p) {
    TargetVelocity& target = scene.targets[p];
    const Eigen::Array<bool, 3, 1> is_free = pushed.col(p) == 0.0;
    target.velocity = (target.known && is_free).select(target.velocity, velocities[p]);
    steering.emplace_back((target.known && is_free).select(gain / dt * target.shortfall, 0.0));
    target.known = is_free;
    target.velocity += dt * step.loads.gravity;
  }
  return steering;
}

}  // namespace meniscus::membrane
