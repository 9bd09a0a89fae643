#include <utility>

#include "membrane/state.hpp"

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

}  // namespace

void rebalance(State& state) {
  const Communicator ranks = state.grid.ranks();
  if (ranks.size() == 1) return;
  std::vector<Load> loads = find_loads(state);
  double mine = 0.0;
  for (const Load& load : loads) mine += load.weight;
  const double mean = ranks.sum(mine) / ranks.size();
  if (ranks.max(mine) < 1.2 * mean) return;

  const Grid grid(Partition(ranks, state.grid.lattice(), std::move(loads)));
  if (grid.partition().cuts() == state.grid.partition().cuts()) return;
  Flow& flow = state.flow;
  for (FaceField<>* field : {&flow.velocity, &flow.earlier_velocity, &flow.acceleration}) {
    *field = grid.adopt(state.grid, *field);
  }
  flow.pressure = grid.adopt(state.grid, flow.pressure);
  flow.one_sided = OneSidedValues(grid, flow.one_sided.owned(state.grid));
  redistribute(state.scene, grid.partition());
  state.grid = grid;
}

}  // namespace meniscus::membrane
