// The grid follows the liquid: its ranks' shares, and the height that it stores.

#include <algorithm>
#include <utility>

#include "membrane/state.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus::membrane {
namespace {

// The rough cost in a step of a cell, of more for one that holds liquid, and of a vertex.
constexpr int cell_cost = 1;
constexpr int liquid_cost = 20;
constexpr int vertex_cost = 120;

std::vector<Load> find_loads(const State& state) {
  const Grid& grid = state.grid;
  std::vector<Load> loads;
  grid.for_each_cell([&](const Index3& cell, int index) {
    if (cell[2] == 0) loads.push_back({{cell[0], cell[1]}, 0});
    // The pressure is exactly zero away from the liquid, and next to never in it.
    loads.back().weight += cell_cost + (state.flow.pressure[index] != 0.0 ? liquid_cost : 0);
  });
  const Surface& surface = state.scene.surface;
  for (const int v : surface.owned_vertices()) {
    loads.push_back({grid.lattice().column(surface.mesh().vertices[v].position), vertex_cost});
  }
  return loads;
}

/// Collective.
void move_to(Grid grid, State& state) {
  Flow& flow = state.flow;
  for (FaceField<>* field : {&flow.velocity, &flow.earlier_velocity, &flow.acceleration}) {
    *field = grid.adopt(state.grid, std::move(*field));
  }
  flow.pressure = grid.adopt(state.grid, std::move(flow.pressure));
  flow.one_sided = OneSidedValues(grid, flow.one_sided.owned(state.grid));
  state.grid = std::move(grid);
}

/// The number of layers up to a cell's centre at or above `height`, and those that a step's fields reach beyond it.
int layers_needed(const Lattice& lattice, double height) {
  constexpr int reach = 8;
  const double layer = lattice.coordinates(Vec3(lattice.origin.x(), lattice.origin.y(), height)).z();
  return std::min(static_cast<int>(layer + 1.0) + reach, lattice.cells[2]);
}

}  // namespace

double top_of(const Surface& surface) {
  double top = surface.partition().lattice().origin.z();
  for (const int v : surface.owned_vertices()) top = std::max(top, surface.mesh().vertices[v].position.z());
  return top;
}

// It depends on nothing else, so a restart finds the same. Whole groups of layers keep it from changing often.
int layers_to_store(const Lattice& lattice, double top) {
  constexpr int group = 4;
  const int layers = layers_needed(lattice, std::min(top + Grid::halo * lattice.spacing, lattice.bounds().max().z()));
  return std::min((layers + group - 1) / group * group, lattice.cells[2]);
}

void require_headroom(const Grid& grid, const Surface& surface) {
  if (grid.stored_layers() == grid.cells(2)) return;
  if (grid.ranks().any(layers_needed(grid.lattice(), top_of(surface)) > grid.stored_layers())) {
    throw StepError("the surface leaps several cells near " + fastest_place(surface));
  }
}

void fit_height(State& state, double top) {
  const int layers = layers_to_store(state.grid.lattice(), top);
  if (layers != state.grid.stored_layers()) move_to(Grid(state.grid.partition(), layers), state);
}

void rebalance(State& state) {
  const Communicator ranks = state.grid.ranks();
  if (ranks.size() == 1) return;
  std::vector<Load> loads = find_loads(state);
  double total = 0.0;
  for (const Load& load : loads) total += load.weight;
  double most = total;
  ranks.sum_and_max_each({&total, 1}, {&most, 1});
  if (most < 1.2 * total / ranks.size()) return;

  const Partition partition(ranks, state.grid.lattice(), std::move(loads));
  if (partition.cuts() == state.grid.partition().cuts()) return;
  move_to(Grid(partition, state.grid.stored_layers()), state);
  redistribute(state.scene, partition);
}

}  // namespace meniscus::membrane
