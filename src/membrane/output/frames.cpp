#include <cstdint>

#include "membrane/droplets/droplets.hpp"
#include "membrane/output/curvature.hpp"
#include "membrane/output/results.hpp"
#include "membrane/ports/port.hpp"
#include "meniscus/model/solid_frames.hpp"

namespace meniscus::membrane {
namespace {

MeshFrame surface_frame(const Scene& scene, const Case& setup, double time) {
  const Surface& surface = scene.surface;
  const Mesh& mesh = surface.mesh();
  const Mesh spray = spray_mesh(scene.droplets);
  MeshFrame frame{{},
                  {},
                  {{"velocity", 3, {}}, {"curvature", 1, {}}, {"contact_angle", 1, {}}, {"air_pressure", 1, {}}},
                  {{"solid", 1, {}}, {"piece", 1, {}}}};
  if (setup.surfactant) frame.point_data.push_back({"coverage", 1, {}});
  const double ambient = setup.air.pressure(time);
  std::int64_t next = surface.ranks().offset(std::ssize(surface.owned_vertices()) + std::ssize(spray.vertices));
  const auto add_point = [&](const Vertex& vertex, const LocalShape& shape) {
    frame.points.push_back(vertex.position);
    append(frame.point_data[0], vertex.velocity);
    frame.point_data[1].values.push_back(shape.curvature);
    frame.point_data[2].values.push_back(shape.contact_angle * 180.0 / pi);
    frame.point_data[3].values.push_back(scene.air.pressure_at(vertex, ambient));
    if (setup.surfactant) frame.point_data[4].values.push_back(vertex.coverage);
    return next++;
  };
  std::vector<std::int64_t> numbers(mesh.vertices.size());
  const auto add_triangle = [&](const Triangle& triangle, std::int64_t piece) {
    const Index3& v = triangle.corners;
    frame.triangles.push_back({numbers[v[0]], numbers[v[1]], numbers[v[2]]});
    frame.triangle_data[0].values.push_back(triangle.solid.number());
    frame.triangle_data[1].values.push_back(static_cast<double>(piece));
  };
  const std::vector<LocalShape> shapes = find_local_shapes(scene, setup);
  for (const int v : surface.owned_vertices()) numbers[v] = add_point(mesh.vertices[v], shapes[v]);
  surface.share(numbers);
  for (const int t : surface.owned_triangles()) {
    add_triangle(mesh.triangles[t], mesh.vertices[mesh.triangles[t].corners[0]].piece);
  }

  const std::int64_t first_droplet = std::ssize(scene.volumes) + surface.ranks().offset(std::ssize(scene.droplets));
  numbers.clear();
  for (const Vertex& vertex : spray.vertices) {
    const double radius = std::cbrt(0.75 / pi * scene.droplets[vertex.piece].volume);
    numbers.push_back(add_point(vertex, {2.0 / radius}));
  }
  for (const Triangle& triangle : spray.triangles) {
    add_triangle(triangle, first_droplet + spray.vertices[triangle.corners[0]].piece);
  }
  return frame;
}

/// The fields hold nothing on the tank's sides, so beside an open one a cell has the velocity of its other face.
Vec3 velocity_in(const State& state, const std::vector<Port>& ports, int index) {
  const Grid& grid = state.grid;
  Vec3 velocity = at_centre(grid, state.flow.velocity, index);
  if (ports.empty()) return velocity;
  const Index3 cell = grid.cell(index);
  for (const SolidId side : tank_sides) {
    const bool is_beside = cell[side.axis()] == (side.is_upper() ? grid.cells(side.axis()) - 1 : 0);
    if (is_beside && is_open(ports, side, grid.metric().centre(cell))) velocity[side.axis()] *= 2.0;
  }
  return velocity;
}

GridFrame grid_frame(const State& state, const Case& setup) {
  const Grid& grid = state.grid;
  const CellField<> fractions = cut_volumes(grid, state.scene.surface, setup.domain).cell;
  GridFrame frame{grid.lattice().origin,
                  grid.lattice().spacing,
                  block_of(grid),
                  {{"liquid_fraction", 1, {}}, {"pressure", 1, {}}, {"velocity", 3, {}}}};
  for (int axis = 0; axis < 3 && setup.domain.graded; ++axis) frame.faces[axis] = grid.metric()[axis].faces();
  const std::vector<Port> ports = find_ports(setup, state.scene.bodies);
  for_each_in_block(grid, [&](int index) {
    const bool wet = fractions[index] > 0.0;
    const Vec3 centre = grid.metric().centre(grid.cell(index));
    frame.cell_data[0].values.push_back(fractions[index]);
    frame.cell_data[1].values.push_back(
        wet ? state.flow.pressure[index] + hydrostatic_pressure(setup, setup.gravity(state.time), centre) : 0.0);
    append(frame.cell_data[2], wet ? velocity_in(state, ports, index) : Vec3::Zero());
  });
  for (Attribute& data : frame.cell_data) data.values.resize(data.components * cells_in_block(grid), 0.0);
  return frame;
}

}  // namespace

std::vector<Frame> make_frames(const State& state, const Case& setup) {
  std::vector<Frame> frames;
  frames.push_back({"surface", surface_frame(state.scene, setup, state.time)});
  frames.push_back({"grid", grid_frame(state, setup)});
  add_solid_frames(frames, setup.domain, state.scene.bodies, state.grid.ranks());
  return frames;
}

}  // namespace meniscus::membrane
