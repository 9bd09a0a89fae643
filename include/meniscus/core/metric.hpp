#pragma once

#include <array>
#include <vector>

#include "meniscus/core/ruler.hpp"
#include "meniscus/core/vec.hpp"

namespace meniscus {

/// Asks for narrow cells in a box. Along an axis on which the box has no ends, it asks for nothing.
struct Refinement {
  Bounds box;
  double spacing;

  bool names(int axis) const { return std::isfinite(box.min()[axis]); }
};

/// How the widths of a tank's cells are to vary.
struct Grading {
  Bounds tank;
  double spacing;  ///< of the widest
  double growth;   ///< the largest ratio of neighbours
  std::vector<Refinement> refinements;

  /// A whole number, though it may be too large for an integer.
  double count_cells(int axis) const;
  /// Of the fewest cells that meet the demands along an axis.
  std::vector<double> faces(int axis) const;
};

/// The sizes of a tank's cells, by place.
class Metric {
 public:
  /// Cubes.
  Metric(const Vec3& origin, double spacing, const Index3& cells);
  explicit Metric(Grading grading);

  const Ruler& operator[](int axis) const { return rulers_[axis]; }
  const Grading& grading() const { return grading_; }
  bool is_even() const { return grading_.refinements.empty(); }
  const Bounds& bounds() const { return grading_.tank; }
  Index3 cells() const { return {rulers_[0].cells(), rulers_[1].cells(), rulers_[2].cells()}; }

  /// Those in which the centre of cell (i, j, k) is (i, j, k).
  Vec3 coordinates(const Vec3& point) const { return each(&Ruler::coordinate, point); }
  Vec3 point(const Vec3& coordinates) const { return each(&Ruler::position, coordinates); }
  Vec3 centre(const Index3& cell) const { return each(&Ruler::centre, cell); }
  Vec3 widths(const Index3& cell) const { return each(&Ruler::width, cell); }
  /// The sides of a dual cell.
  Vec3 gaps(const Index3& dual_cell) const { return each(&Ruler::gap, dual_cell); }
  Vec3 per_gaps(const Index3& dual_cell) const { return each(&Ruler::per_gap, dual_cell); }
  /// Their product is the integral of a cell's trilinear basis function.
  Vec3 spans(const Index3& cell) const { return each(&Ruler::span, cell); }
  /// The area across an axis that a cell's basis function stands for.
  double section(const Index3& cell, int axis) const {
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    return rulers_[a].span(cell[a]) * rulers_[b].span(cell[b]);
  }
  /// What the face after a cell stands for.
  double face_volume(const Index3& cell, int axis) const { return section(cell, axis) * rulers_[axis].gap(cell[axis]); }
  /// Along each axis, the least width of the cells that a box touches.
  Vec3 narrowest(const Bounds& box) const;

  /// The one length that stands for the cells at a point: that of the details which the grid is meant to hold there.
  double resolution(const Vec3& point) const { return is_even() ? grading_.spacing : graded_resolution(point); }
  /// It is nowhere less than this.
  double finest_resolution() const { return finest_resolution_; }

 private:
  template <class Member, class Place>
  Vec3 each(Member member, const Place& place) const {
    return {(rulers_[0].*member)(place[0]), (rulers_[1].*member)(place[1]), (rulers_[2].*member)(place[2])};
  }
  double graded_resolution(const Vec3& point) const;

  Grading grading_;
  std::array<Ruler, 3> rulers_;
  double finest_resolution_;
};

}  // namespace meniscus
