#pragma once

#include <vector>

#include "census.hpp"
#include "tile.hpp"

namespace meniscus::cellular {

/// The sources, pumps and drains of a case. A source adds water at rest, and leaves solid cells out.
class Sources {
 public:
  Sources(const Tile& tile, const CellularSettings& settings);

  /// Once the tile has its bed. Collective.
  void measure_areas();
  /// Fills the sources that keep a depth to that of time 0.
  void fill(Census& census);
  /// Reads how much water each pump can reach. Collective.
  void gauge();

  /// Also lets the pumps take their water, in the tile and its halo.
  void begin_step(double time, double dt, Census& census);
  /// Keeps the depth halfway through the step too, in some cells of row j; else it would sag more in a longer step.
  void keep_halfway(int j, Span span, double* h, double* u, double* v) const;
  /// Feeds and then drains some cells of row j at the end of the step, and counts what that changes.
  void apply(int j, Span span, Census& census) const;

  /// The longest step in which the waves of a source on dry ground cross at most this share of a cell, x and y
  /// together.
  double longest_step(double gravity, double courant_number) const;

 private:
  struct Feed {
    double area = 0.0;     ///< m^2, of its open cells
    double volume = 0.0;   ///< m^3 in them, if it may pump
    double halfway = 0.0;  ///< the depth that it keeps halfway through the step
    double whole = 0.0;    ///< and that it keeps or has added at its end
  };

  double feed(std::size_t source, int j, Span span) const;
  void pump(const Area& area, double share, Census& census) const;

  const Tile& tile_;
  const CellularSettings& settings_;
  std::vector<Feed> feeds_;
};

}  // namespace meniscus::cellular
