#pragma once

#include <array>

#include "meniscus/parallel/fixed_sum.hpp"
#include "tile.hpp"

namespace meniscus::cellular {

/// Sums and extremes over all the water, taken row by row while a sweep has each in the cache. The sums of the panels'
/// rows are added in fixed point, so the result is the same on any number of ranks.
class Census {
 public:
  /// Sums over the cells (i, j), in m and s. Heights count from the datum.
  enum Sum {
    depths,     ///< h
    moment_i,   ///< h (i + 1/2)
    moment_j,   ///< h (j + 1/2)
    moment_z,   ///< h (b + h / 2)
    vis_viva,   ///< h |u|^2
    wet_cells,  ///< 1 where there is water
    added,      ///< the depth that sources, sides and rain gave in this step
    removed,    ///< and that drains, pumps, sides and soil took
    sum_count,
  };

  Census(const Tile& tile, const Case& setup);

  /// Forgets the last count. The next is of the water at this time.
  void begin(double time);
  /// Counts whole vectors of a panel's row j, and raises their records.
  void count(int j, Span span);
  void add(Sum sum, double term) { sums_[sum] += term * scale_; }
  /// Counts a gain of depth as added, or a loss as removed.
  void add_change(double gain) { add(gain > 0.0 ? added : removed, std::abs(gain)); }
  /// Collective.
  void combine();

  double operator[](Sum sum) const { return sums_[sum].value() / scale_; }
  double greatest_speed() const;
  /// Of the open cells that were counted.
  double least_depth() const { return -greatest_[negated_depth]; }
  /// The largest sum of the signals' speeds along x and y, in shallow water.
  double fastest_signal() const { return greatest_[signal]; }

 private:
  enum Extreme { squared_speed, signal, negated_depth };

  template <bool is_shallow_water>
  void count_row(int j, Span span);

  const Tile& tile_;
  double gravity_;
  double wet_depth_;
  double time_ = 0.0;
  double scale_;
  std::array<FixedSum, sum_count> sums_;
  std::array<double, 3> greatest_ = {};
};

/// A power of 2 by which to multiply depths, so that those in small cells lose no digits in a FixedSum.
double scale_of_lengths(const Tile& tile);

}  // namespace meniscus::cellular
