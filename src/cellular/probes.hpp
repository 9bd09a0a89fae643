#pragma once

#include <vector>

#include "meniscus/parallel/fixed_sum.hpp"
#include "row_index.hpp"
#include "transfers.hpp"

namespace meniscus::cellular {

/// A discharge is what the last step moved through the faces nearest to its line, so it keeps the volume's account.
class Probes {
 public:
  Probes(const Tile& tile, const Case& setup);

  /// Before any step, takes the discharges from the cells' momenta. The halo is up to date.
  void estimate_discharges();
  void begin_step(double dt);
  /// Counts what passed the sides of some cells of a row that has just been advanced.
  void count(int j, Span own, const Rationing& moved);

  /// From a tile whose halo is up to date. Collective.
  std::vector<double> read() const;

 private:
  /// A side of cell (i, j) that lies on a probe's line.
  struct Gate {
    int i;
    int j;
    SolidId side;
    int probe;
    double sign;  ///< of the discharge, for water that leaves the cell there
  };

  std::vector<Gate> gates_of(int probe) const;

  const Tile& tile_;
  const Case& setup_;
  RowIndex<Gate> gates_;
  FixedSums passed_;  ///< depths, scaled
  double dt_ = 1.0;   ///< in which they passed
};

}  // namespace meniscus::cellular
