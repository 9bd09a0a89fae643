#pragma once

#include "membrane/flow/flow.hpp"
#include "membrane/flow/summary.hpp"
#include "membrane/ledger/ledger.hpp"
#include "membrane/scene.hpp"
#include "membrane/step/step_control.hpp"
#include "meniscus/io/state.hpp"

namespace meniscus::membrane {

/// All that the membrane model carries from one step to the next.
struct State {
  Grid grid;
  Flow flow;
  Scene scene;
  StepControl control;
  FlowSummary summary = {};
  int iterations = 0;
  double last_step = 0.0;       ///< 0 before the first
  bool smooth_history = false;  ///< whether the last step's velocities may be extrapolated
  double time = 0.0;
  Ledger ledger = {};
};

inline Lattice lattice_of(const Domain& domain) { return {domain.origin, domain.spacing, domain.cells, domain.graded}; }

/// This rank's cells, as the files take them.
inline GridBlock block_of(const Grid& grid) {
  const Rectangle& mine = grid.mine();
  return {grid.lattice().cells, {mine.begin[0], mine.begin[1], 0}, {mine.end[0], mine.end[1], grid.cells(2)}};
}

inline std::size_t cells_in_block(const Grid& grid) {
  return std::size_t{1} * grid.mine().width(0) * grid.mine().width(1) * grid.cells(2);
}

/// Calls visit(index) for this rank's stored cells in the files' order: x fastest, z slowest. The rest would follow.
template <class Visit>
void for_each_in_block(const Grid& grid, Visit visit) {
  for (int k = 0; k < grid.stored_layers(); ++k) {
    for (int j = grid.mine().begin[1]; j < grid.mine().end[1]; ++j) {
      for (int i = grid.mine().begin[0]; i < grid.mine().end[0]; ++i) visit(grid.index({i, j, k}));
    }
  }
}

/// Collective.
void save_state(const State& state, StateWriter& writer);
/// On as many ranks as saved it, the partition is the same too, and the run goes on to the bit. Collective.
State load_state(const StateReader& reader, const Case& setup, const Communicator& ranks);

/// Moves the ranks' rectangles if one rank has a fifth more than its share of the work. Collective.
void rebalance(State& state);

/// The height of this rank's highest vertex.
double top_of(const Surface& surface);
/// Enough for a step from a surface that reaches up to `top` on some rank.
int layers_to_store(const Lattice& lattice, double top);
/// Has the grid store so many. Collective.
void fit_height(State& state, double top);
/// Throws StepError if the surface has come too near the last of them. Collective.
void require_headroom(const Grid& grid, const Surface& surface);

}  // namespace meniscus::membrane
