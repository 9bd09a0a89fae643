#pragma once

#include <array>
#include <vector>

#include "exact_sum.hpp"
#include "strip.hpp"

namespace meniscus::cellular {

/// Sums and extremes over all the water, taken row by row while a sweep has each in the cache. A rank holds whole rows,
/// and their sums are added exactly, so the result is the same on any number of ranks.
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
    added,      ///< the depth that sources gave in this step
    removed,    ///< and that drains took
    sum_count,
  };

  /// Counts row j, which is dry outside `spans`, and raises its greatest depths.
  void count_water(const Strip& strip, int j, const std::vector<Span>& spans);
  /// Finds the fastest signal of the shallow-water equations in row j.
  void count_signals(const Strip& strip, int j, const std::vector<Span>& spans, double gravity);
  void add(Sum sum, double term) { sums_.at(sum).add(term); }
  /// Collective.
  void combine(const Communicator& ranks);

  double operator[](Sum sum) const { return sums_.at(sum).value(); }
  double greatest_speed() const;
  /// Of the open cells that were counted.
  double least_depth() const { return -greatest_[negated_depth]; }
  /// The largest sum of the signals' speeds along x and y.
  double fastest_signal() const { return greatest_[signal]; }

 private:
  enum Extreme { squared_speed, signal, negated_depth };

  std::array<ExactSum, sum_count> sums_;
  std::array<double, 3> greatest_ = {0.0, 0.0, -solid_bed};
};

}  // namespace meniscus::cellular
