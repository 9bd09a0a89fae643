#pragma once

#include <algorithm>
#include <vector>

namespace meniscus {

/// The cells along one axis. Beyond its ends, a few more repeat the last cell's width.
///
/// Its coordinate is i at the centre of cell i, and linear from one centre to the next. That stretch is dual cell i,
/// from -1 to cells - 1. The ends are at -1/2 and cells - 1/2.
class Ruler {
 public:
  Ruler(double origin, double width, int cells);
  /// `faces` rise, from one end to the other.
  explicit Ruler(std::vector<double> faces);

  int cells() const { return static_cast<int>(faces_.size()) - 1; }
  const std::vector<double>& faces() const { return faces_; }
  double width(int i) const { return at(i).width; }
  double centre(int i) const { return at(i).centre; }
  /// From the centre of a cell to that of the next.
  double gap(int i) const { return at(i).gap; }
  double per_gap(int i) const { return at(i).per_gap; }
  /// The integral of a cell's basis function, which is 1 at its centre and falls to 0 at its neighbours'.
  double span(int i) const { return at(i).span; }
  /// The share of that in the dual cell before the centre, and in the one after it.
  double share_before(int i) const { return 1.0 - at(i).share_after; }
  double share_after(int i) const { return at(i).share_after; }

  int dual_cell(double position) const {
    if (!is_even_) return search(position);
    return static_cast<int>(std::clamp((position - centre(-1)) * per_gap(0), 0.0, static_cast<double>(cells()))) - 1;
  }
  double coordinate(double position) const {
    const int i = dual_cell(position);
    return i + (position - centre(i)) * per_gap(i);
  }
  double position(double coordinate) const;
  /// The cell whose centre is nearest.
  int cell(double position) const {
    return static_cast<int>(std::clamp(coordinate(position) + 0.5, 0.0, cells() - 1.0));
  }
  /// Linear between the centres.
  double width_at(double position) const;
  /// Of the cells from `first` up to and including `last`.
  double narrowest(int first, int last) const;
  double widest(int first, int last) const;

 private:
  static constexpr int margin = 8;

  struct Cell {
    double centre;
    double width;
    double gap = 0.0;
    double per_gap = 0.0;
    double span = 0.0;
    double share_after = 0.0;
  };

  const Cell& at(int i) const { return cells_[i + margin]; }
  void measure_cells();
  int search(double position) const;

  std::vector<double> faces_;
  std::vector<Cell> cells_;
  bool is_even_;
};

}  // namespace meniscus
