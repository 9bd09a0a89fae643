#pragma once

#include <vector>

#include "census.hpp"
#include "row_index.hpp"
#include "shallow_kernels.hpp"
#include "transfers.hpp"

namespace meniscus::cellular {

/// The cell (i, j) outside an open cell at an opening. Heights count from the datum.
struct Ghost {
  int i;
  int j;
  SolidId side;
  int opening;
  double bed;   ///< of the cell inside
  double fall;  ///< of the bed from there to here, if it goes on as it comes
  Water first;  ///< the water inside at time 0, with its velocity out of the grid

  int inner_i() const { return side.axis() == 0 ? i + (side.is_upper() ? -1 : 1) : i; }
  int inner_j() const { return side.axis() == 1 ? j + (side.is_upper() ? -1 : 1) : j; }
};

/// The stretches of the sides that are no walls. While a panel is swept their ghosts hold water, so that the cells
/// inside keep their slopes; the flux between the two is that of the opening's kind.
class Openings {
 public:
  Openings(const Tile& tile, const Case& setup);

  /// Finds the ghosts, once the tile has its bed and the water that is to stand outside. Collective.
  void find_ghosts();
  const RowIndex<Ghost>& ghosts() const { return ghosts_; }

  /// Reads the level at the lowest cell of each inflow. Collective.
  void gauge();
  void begin_step(double time, double dt);
  /// The longest step in which the waves of what comes in cross this share of a cell, x and y together.
  double longest_step(double courant_number) const;

  /// Gives water to the ghosts of some columns, or makes those of some of their rows solid again.
  void fill_ghosts(Span columns) const;
  void clear_ghosts(Span columns, Span rows) const;

  /// Out of the grid, where `inside` is the water at the face with its velocity outward, in a cell `depth` deep.
  Flux flux(const Ghost& ghost, const Water& inside, double depth) const;
  /// Counts what passed the sides of some cells of a row that has just been advanced.
  void count(int j, Span own, const Rationing& moved, Census& census) const;

 private:
  struct Stretch {
    std::vector<double> beds;  ///< of its open cells
    Ghost lowest;
    double level = 0.0;   ///< outside; or for an inflow, that by which it is shared
    double gauged = 0.0;  ///< the level in the lowest cell
    double inflow = 0.0;  ///< m^2/s, in a cell that is 1 m deep at that level
  };

  /// The level at which a discharge would be critical over a stretch.
  double critical_level(const Stretch& stretch, double discharge) const;
  Flux inflow_flux(double discharge, const Water& inside) const;
  Flux level_flux(double level, const Water& inside) const;
  Flux open_flux(const Ghost& ghost, const Water& inside, double depth) const;

  const Tile& tile_;
  const std::vector<Opening>& openings_;
  double g_;
  RowIndex<Ghost> ghosts_;
  std::vector<Stretch> stretches_;
  double fastest_wave_ = 0.0;
};

}  // namespace meniscus::cellular
