#include <cstdint>
#include <utility>

#include "meniscus/bodies/linkage.hpp"
#include "state.hpp"

namespace meniscus {
namespace {

/// Calls visit(number) on each real number of a vertex, in the order of the file.
template <class AnyVertex, class Visit>
void for_each_real(AnyVertex& vertex, Visit visit) {
  for (auto* vector : {&vertex.position, &vertex.drift, &vertex.velocity, &vertex.earlier_velocity}) {
    for (auto& number : *vector) visit(number);
  }
  visit(vertex.edge_length);
}
constexpr int vertex_reals = 13;
constexpr int vertex_integers = 3;    // id, piece, touching
constexpr int triangle_integers = 4;  // the corners' ids, solid

template <class AnyBody, class Visit>
void for_each_body_real(AnyBody& body, Visit visit) {
  for (auto& number : body.position) visit(number);
  for (auto& number : body.rotation.coeffs()) visit(number);
  for (auto* vector : {&body.velocity, &body.drift, &body.momentum, &body.earlier_momentum, &body.liquid_force,
                       &body.inviscid_force}) {
    for (auto& number : *vector) visit(number);
  }
}

template <class AnyFlow, class Visit>
void for_each_field(AnyFlow& flow, Visit visit) {
  visit("grid/velocity", flow.velocity, 3);
  visit("grid/earlier_velocity", flow.earlier_velocity, 3);
  visit("grid/acceleration", flow.acceleration, 3);
  visit("grid/pressure", flow.pressure, 1);
}

void save_surface(const Surface& surface, StateWriter& writer) {
  const Mesh& mesh = surface.mesh();
  std::vector<double> reals;
  std::vector<std::int64_t> integers;
  for (const int v : surface.owned_vertices()) {
    const Vertex& vertex = mesh.vertices[v];
    for_each_real(vertex, [&](double number) { reals.push_back(number); });
    integers.insert(integers.end(), {vertex.id, vertex.piece, vertex.touching});
  }
  writer.put_rows("surface/vertex_motion", vertex_reals, reals);
  writer.put_rows("surface/vertex_labels", vertex_integers, integers);
  integers.clear();
  for (const int t : surface.owned_triangles()) {
    for (const int v : mesh.triangles[t].corners) integers.push_back(mesh.vertices[v].id);
    integers.push_back(mesh.triangles[t].solid);
  }
  writer.put_rows("surface/triangles", triangle_integers, integers);
}

Surface load_surface(const StateReader& reader, const Partition& partition) {
  const std::vector<double> reals = reader.real_rows("surface/vertex_motion", vertex_reals);
  const std::vector<std::int64_t> labels = reader.integer_rows("surface/vertex_labels", vertex_integers);
  std::vector<Vertex> vertices(labels.size() / vertex_integers);
  auto real = reals.begin();
  auto label = labels.begin();
  for (Vertex& vertex : vertices) {
    for_each_real(vertex, [&](double& number) { number = *real++; });
    vertex.id = *label++;
    vertex.piece = static_cast<int>(*label++);
    vertex.touching = static_cast<int>(*label++);
  }
  const std::vector<std::int64_t> rows = reader.integer_rows("surface/triangles", triangle_integers);
  std::vector<NamedTriangle> triangles;
  for (auto row = rows.begin(); row != rows.end(); row += triangle_integers) {
    triangles.push_back({{row[0], row[1], row[2]}, static_cast<int>(row[3])});
  }
  return {partition, join_by_id(vertices, triangles, partition.ranks())};
}

constexpr int side_reals = 9;

void save_sides(const std::vector<SideValue>& values, StateWriter& writer) {
  std::vector<double> rows;
  for (const SideValue& value : values) {
    rows.insert(rows.end(), value.cell.begin(), value.cell.end());
    rows.push_back(value.layer);
    rows.insert(rows.end(), {value.side.x(), value.side.y(), value.side.z(), value.latest, value.earlier});
  }
  writer.put_rows("grid/sides", side_reals, rows);
}

Sides load_sides(const StateReader& reader, const Grid& grid) {
  if (reader.format_version() < 2) return {};  // the liquid was never in parts
  const std::vector<double> rows = reader.real_rows("grid/sides", side_reals);
  std::vector<SideValue> values;
  for (auto row = rows.begin(); row != rows.end(); row += side_reals) {
    const auto whole = [&](int column) { return static_cast<int>(row[column]); };
    values.push_back({{whole(0), whole(1), whole(2)}, whole(3), {row[4], row[5], row[6]}, row[7], row[8]});
  }
  return {grid, values};
}

Partition load_partition(const StateReader& reader, const Case& setup, const Communicator& ranks) {
  const std::vector<double> cuts = reader.shared("partition");
  if (static_cast<int>(cuts.size()) != ranks.size() - 1) return {ranks, lattice_of(setup.domain)};
  return Partition::from_cuts(ranks, lattice_of(setup.domain), {cuts.begin(), cuts.end()});
}

}  // namespace

void save_state(const State& state, StateWriter& writer) {
  const Grid& grid = state.grid;
  const std::vector<int>& cuts = grid.partition().cuts();
  writer.put_shared("partition", std::vector<double>(cuts.begin(), cuts.end()));
  writer.put_shared("step_control", state.control.values());
  writer.put_shared("last_step", std::vector<double>{state.last_step, state.smooth_history ? 1.0 : 0.0,
                                                     static_cast<double>(state.iterations),
                                                     state.summary.kinetic_energy, state.summary.max_speed});
  writer.put_shared("piece_volumes", state.scene.volumes);
  std::vector<double> values;
  for (const RigidBody& body : state.scene.bodies) {
    for_each_body_real(body, [&](double number) { values.push_back(number); });
    values.push_back(body.mass);
  }
  writer.put_shared("bodies", values);
  save_surface(state.scene.surface, writer);
  save_sides(state.flow.sides.owned(grid), writer);
  for_each_field(state.flow, [&](const char* name, const auto& field, int layers) {
    values.clear();
    for_each_in_block(grid, [&](int index) {
      for (int layer = 0; layer < layers; ++layer) values.push_back(field[grid.face(layer, index)]);
    });
    writer.put_grid(name, block_of(grid), layers, values);
  });
}

State load_state(const StateReader& reader, const Case& setup, const Communicator& ranks) {
  const Grid grid(load_partition(reader, setup, ranks));
  const std::vector<double> last = reader.shared("last_step");
  State state{grid,
              Flow(grid),
              {load_surface(reader, grid.partition()), make_bodies(setup), reader.shared("piece_volumes")},
              StepControl(reader.shared("step_control")),
              {last.at(3), last.at(4)},
              static_cast<int>(last.at(2)),
              last.at(0),
              last.at(1) != 0.0};
  const std::vector<double> bodies = reader.shared("bodies");
  std::size_t next = 0;
  for (RigidBody& body : state.scene.bodies) {
    for_each_body_real(body, [&](double& number) { number = bodies.at(next++); });
    // The momenta are those of the body as it was. If the case has since changed its mass, it keeps its velocity.
    const double growth = body.mass / bodies.at(next++);
    body.momentum *= growth;
    body.earlier_momentum *= growth;
  }
  for_each_field(state.flow, [&](const char* name, auto& field, int layers) {
    const std::vector<double> values = reader.grid(name, block_of(grid), layers);
    auto value = values.begin();
    for_each_in_block(grid, [&](int index) {
      for (int layer = 0; layer < layers; ++layer) field[grid.face(layer, index)] = *value++;
    });
    grid.fill_halo(field);
  });
  state.flow.sides = load_sides(reader, grid);
  return state;
}

}  // namespace meniscus
