#pragma once

#include <array>
#include <vector>

#include "meniscus/core/metric.hpp"

namespace meniscus {

/// How the cells of a lattice merge into those of the next coarser one. Cubes merge in pairs along every axis. Of
/// graded cells only the narrowest do, since an error is smooth only along the axis of the strongest ties. Each level
/// is therefore nearer to cubes than the last.
class Coarsening {
 public:
  /// `graded` is null for cubes.
  explicit Coarsening(const Metric* graded);

  bool is_graded() const { return narrowest_ > 0.0; }
  bool halves_all() const { return halves_all_; }
  Index3 coarse(const Index3& cell) const {
    if (halves_all_) return {cell[0] >> 1, cell[1] >> 1, cell[2] >> 1};
    return {axes_[0].coarse[cell[0]], axes_[1].coarse[cell[1]], axes_[2].coarse[cell[2]]};
  }
  /// The distance between two neighbours over that between their coarse cells. Not if it `halves_all`.
  double kept_tie(const Index3& cell, const Index3& other) const;
  /// Goes on to the next level.
  void descend();

 private:
  struct Axis {
    std::vector<double> widths;
    std::vector<int> coarse;  ///< by cell
    std::vector<double> coarse_widths;
  };

  void pair_cells();

  std::array<Axis, 3> axes_;
  double narrowest_ = 0.0;  ///< about the width of the cells that merge on this level
  bool halves_all_;
};

}  // namespace meniscus
