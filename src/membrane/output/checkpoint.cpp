#include <cstdint>
#include <utility>

#include "membrane/air/trapping.hpp"
#include "membrane/droplets/droplets.hpp"
#include "membrane/soap/coverage.hpp"
#include "membrane/state.hpp"
#include "meniscus/bodies/linkage.hpp"

namespace meniscus::membrane {
namespace {

/// Calls visit(number) on each real number of a vertex, in the order of the file.
template <class AnyVertex, class Visit>
void for_each_real(AnyVertex& vertex, Visit visit) {
  for (auto* vector : {&vertex.position, &vertex.mean_velocity, &vertex.velocity, &vertex.earlier_velocity}) {
    for (auto& number : *vector) visit(number);
  }
  visit(vertex.edge_length);
}
constexpr int vertex_reals = 13;
constexpr int vertex_integers = 3;    // id, piece, touching
constexpr int film_reals = 2;         // coverage, sheet
constexpr int triangle_integers = 4;  // the corners' ids, solid

template <class AnyBody, class Visit>
void for_each_body_real(AnyBody& body, Visit visit) {
  for (auto& number : body.position) visit(number);
  for (auto& number : body.rotation.coeffs()) visit(number);
  for (auto* vector : {&body.velocity, &body.mean_velocity, &body.momentum, &body.earlier_momentum, &body.liquid_force,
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
    integers.insert(integers.end(), {vertex.id, vertex.piece, vertex.touching.number()});
  }
  writer.put_rows("surface/vertex_motion", vertex_reals, reals);
  writer.put_rows("surface/vertex_labels", vertex_integers, integers);
  reals.clear();
  for (const int v : surface.owned_vertices()) reals.push_back(mesh.vertices[v].travel);
  writer.put_rows("surface/vertex_travel", 1, reals);
  reals.clear();
  for (const int v : surface.owned_vertices()) {
    reals.insert(reals.end(), {mesh.vertices[v].coverage, static_cast<double>(mesh.vertices[v].sheet)});
  }
  writer.put_rows("surface/vertex_films", film_reals, reals);
  integers.clear();
  for (const int t : surface.owned_triangles()) {
    for (const int v : mesh.triangles[t].corners) integers.push_back(mesh.vertices[v].id);
    integers.push_back(mesh.triangles[t].solid.number());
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
    vertex.touching = SolidId::from_number(static_cast<int>(*label++));
  }
  if (reader.format_version() >= 3) {  // otherwise every vertex is due for remeshing
    const std::vector<double> travels = reader.real_rows("surface/vertex_travel", 1);
    for (std::size_t v = 0; v < vertices.size(); ++v) vertices[v].travel = static_cast<float>(travels[v]);
  }
  if (reader.format_version() >= 6) {
    const std::vector<double> films = reader.real_rows("surface/vertex_films", film_reals);
    for (std::size_t v = 0; v < vertices.size(); ++v) {
      vertices[v].coverage = films[film_reals * v];
      vertices[v].sheet = static_cast<int>(films[film_reals * v + 1]);
    }
  }
  const std::vector<std::int64_t> rows = reader.integer_rows("surface/triangles", triangle_integers);
  std::vector<NamedTriangle> triangles;
  for (auto row = rows.begin(); row != rows.end(); row += triangle_integers) {
    triangles.push_back({{row[0], row[1], row[2]}, SolidId::from_number(static_cast<int>(row[3]))});
  }
  return {partition, join_by_id(vertices, triangles, partition.ranks())};
}

constexpr int side_reals = 9;

void save_sides(const std::vector<OneSidedValue>& values, StateWriter& writer) {
  std::vector<double> rows;
  for (const OneSidedValue& value : values) {
    rows.insert(rows.end(), value.cell.begin(), value.cell.end());
    rows.push_back(value.layer);
    rows.insert(rows.end(), {value.side.x(), value.side.y(), value.side.z(), value.latest, value.earlier});
  }
  writer.put_rows("grid/sides", side_reals, rows);
}

OneSidedValues load_sides(const StateReader& reader, const Grid& grid) {
  if (reader.format_version() < 2) return {};  // the liquid was never in parts
  const std::vector<double> rows = reader.real_rows("grid/sides", side_reals);
  std::vector<OneSidedValue> values;
  for (auto row = rows.begin(); row != rows.end(); row += side_reals) {
    const auto whole = [&](int column) { return static_cast<int>(row[column]); };
    values.push_back({{whole(0), whole(1), whole(2)}, whole(3), {row[4], row[5], row[6]}, row[7], row[8]});
  }
  return {grid, values};
}

constexpr int droplet_reals = 7;
constexpr int target_reals = 6;

void save_pieces(const Scene& scene, StateWriter& writer) {
  writer.put_shared("piece_volumes", scene.volumes);
  writer.put_shared("may_trap_air", std::vector{scene.may_trap_air ? 1.0 : 0.0});
  std::vector<double> values;
  for (const TargetVelocity& target : scene.targets) {
    values.insert(values.end(), target.velocity.begin(), target.velocity.end());
    values.insert(values.end(), target.known.begin(), target.known.end());
  }
  writer.put_shared("piece_courses", values);
  values.clear();
  for (const Droplet& droplet : scene.droplets) {
    values.insert(values.end(), droplet.position.begin(), droplet.position.end());
    values.insert(values.end(), droplet.velocity.begin(), droplet.velocity.end());
    values.push_back(droplet.volume);
  }
  writer.put_rows("droplets", droplet_reals, values);
  values.clear();
  for (const Droplet& droplet : scene.droplets) values.push_back(droplet.soap);
  writer.put_rows("droplet_soap", 1, values);
}

void load_pieces(const StateReader& reader, Scene& scene) {
  scene.volumes = reader.shared("piece_volumes");
  scene.targets.resize(scene.volumes.size());
  if (reader.format_version() < 3) return;  // there were no droplets, and the next step finds the target velocities
  scene.may_trap_air = reader.shared("may_trap_air").at(0) != 0.0;
  const std::vector<double> targets = reader.shared("piece_courses");
  for (std::size_t p = 0; p < scene.targets.size(); ++p) {
    scene.targets[p] = {Vec3(&targets.at(target_reals * p)), Eigen::Array3d(&targets.at(target_reals * p + 3)) != 0.0};
  }
  const std::vector<double> rows = reader.real_rows("droplets", droplet_reals);
  for (auto row = rows.begin(); row != rows.end(); row += droplet_reals) {
    scene.droplets.push_back({Vec3(&row[0]), Vec3(&row[3]), row[6]});
  }
  if (reader.format_version() >= 6) {
    const std::vector<double> soap = reader.real_rows("droplet_soap", 1);
    for (std::size_t d = 0; d < soap.size(); ++d) scene.droplets[d].soap = soap[d];
  }
  redistribute_droplets(scene);
}

void save_air(const TrappedAir& air, StateWriter& writer) {
  std::vector<double> values;
  for (const Pocket& pocket : air.pockets) {
    values.insert(values.end(), {pocket.pressure, pocket.volume, pocket.earlier_volume, pocket.room});
  }
  writer.put_shared("pockets", values);
  writer.put_shared("sheet_pockets", std::vector<double>(air.of_sheet.begin(), air.of_sheet.end()));
}

/// A run that had no pockets, or that now has `air: none`, starts with the ambient pressure in all its air.
void load_air(const StateReader& reader, const Case& setup, Scene& scene) {
  if (reader.format_version() >= 6 && setup.air.can_be_trapped) {
    const std::vector<double> values = reader.shared("pockets");
    for (std::size_t p = 0; p < values.size(); p += 4) {
      scene.air.pockets.push_back({values[p], values.at(p + 1), values.at(p + 2), values.at(p + 3)});
    }
    for (const double pocket : reader.shared("sheet_pockets")) scene.air.of_sheet.push_back(static_cast<int>(pocket));
  }
  if (!scene.air.of_sheet.empty()) return;
  scene.surface.change_vertices([](int, Vertex& vertex) { vertex.sheet = no_sheet; });
  trap_air(scene, setup, setup.air.pressure(reader.time()));
}

void save_force_parts(const std::vector<RigidBody>& bodies, StateWriter& writer) {
  std::vector<double> values;
  for (const RigidBody& body : bodies) {
    for (const Vec3& part : {body.capillary_force, body.viscous_force})
      values.insert(values.end(), part.begin(), part.end());
  }
  writer.put_shared("force_parts", values);
}

void load_force_parts(const StateReader& reader, std::vector<RigidBody>& bodies) {
  const std::vector<double> values = reader.shared("force_parts");
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    bodies[b].capillary_force = Vec3(&values.at(6 * b));
    bodies[b].viscous_force = Vec3(&values.at(6 * b + 3));
  }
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
  writer.put_shared(
      "last_step",
      std::vector<double>{state.last_step, state.smooth_history ? 1.0 : 0.0, static_cast<double>(state.iterations),
                          state.summary.kinetic_energy, state.summary.max_speed, state.summary.crossing_rate});
  writer.put_shared("ledger", state.ledger.values());
  save_pieces(state.scene, writer);
  save_air(state.scene.air, writer);
  save_force_parts(state.scene.bodies, writer);
  std::vector<double> values;
  for (const RigidBody& body : state.scene.bodies) {
    for_each_body_real(body, [&](double number) { values.push_back(number); });
    values.push_back(body.mass);
  }
  writer.put_shared("bodies", values);
  save_surface(state.scene.surface, writer);
  save_sides(state.flow.one_sided.owned(grid), writer);
  for_each_field(state.flow, [&](const char* name, const auto& field, int layers) {
    values.clear();
    for_each_in_block(grid, [&](int index) {
      for (int layer = 0; layer < layers; ++layer) values.push_back(field[grid.face(layer, index)]);
    });
    values.resize(layers * cells_in_block(grid), 0.0);
    writer.put_grid(name, block_of(grid), layers, values);
  });
}

State load_state(const StateReader& reader, const Case& setup, const Communicator& ranks) {
  const Partition partition = load_partition(reader, setup, ranks);
  Surface surface = load_surface(reader, partition);
  const Grid grid(partition, layers_to_store(partition.lattice(), ranks.max(top_of(surface))));
  const std::vector<double> last = reader.shared("last_step");
  State state{grid,
              Flow(grid),
              {std::move(surface), make_bodies(setup), {}},
              StepControl(reader.shared("step_control")),
              {last.at(3), last.at(4), last.size() > 5 ? last[5] : last[4] / setup.domain.spacing},
              static_cast<int>(last.at(2)),
              last.at(0),
              last.at(1) != 0.0};
  state.time = reader.time();
  if (reader.format_version() >= 4) {  // otherwise the ledger starts here
    state.ledger = Ledger::from_values(reader.shared("ledger"));
    load_force_parts(reader, state.scene.bodies);
  }
  load_pieces(reader, state.scene);
  const std::vector<double> bodies = reader.shared("bodies");
  std::size_t next = 0;
  for (RigidBody& body : state.scene.bodies) {
    for_each_body_real(body, [&](double& number) { number = bodies.at(next++); });
    // The momenta are those of the body as it was. If the case has since changed its mass, it keeps its velocity.
    const double growth = body.mass / bodies.at(next++);
    body.momentum *= growth;
    body.earlier_momentum *= growth;
  }
  load_air(reader, setup, state.scene);
  fill_triangles(state.scene.surface);
  for_each_field(state.flow, [&](const char* name, auto& field, int layers) {
    const std::vector<double> values = reader.grid(name, block_of(grid), layers);
    auto value = values.begin();
    for_each_in_block(grid, [&](int index) {
      for (int layer = 0; layer < layers; ++layer) field[grid.face(layer, index)] = *value++;
    });
    grid.fill_halo(field);
  });
  state.flow.one_sided = load_sides(reader, grid);
  return state;
}

}  // namespace meniscus::membrane
