#pragma once

#include <functional>
#include <vector>

#include "meniscus/grid/clipping.hpp"
#include "meniscus/grid/grid.hpp"

namespace meniscus {

/// What only the strains need of the integrals in CutVolumes.
struct CutMoments {
  FaceField<> centroid;    ///< of a face's weight along its axis, from 0 to 1 between the cells' centres; if it has any
  Field<double, 3> edge;   ///< a basis function along the axis, on the cell's upper edge along it; no halo
  Field<double, 3> twist;  ///< the Twists of the same edges; no halo
};

/// Integrals over the inside of a closed surface, each as a share of what it is in the open. Each has a weight that is
/// a basis function of two cells' width along some axes and a box of one along the others. At the tank's sides a basis
/// function stays level.
struct CutVolumes {
  CellField<> cell;  ///< basis functions along all three axes
  FaceField<> face;  ///< a box along the face's axis; this is also the face's aperture
  CutMoments moments;
  double misfit = 0.0;  ///< the most by which a cell's value left [0, 1]: where the surface crosses itself
  Index3 misfit_cell = {0, 0, 0};
  CellBox support = CellBox();  ///< beyond it this rank's cells and their upper faces hold nothing
  std::vector<int> tops = {};   ///< nor do those above these, by `Grid::column`
};

/// Finds CutVolumes from the surface alone, by the divergence theorem along z, so that no sum crosses a rank.
class VolumeIntegrator {
 public:
  explicit VolumeIntegrator(const Grid& grid);

  /// Takes the fragments over this rank's columns. Triangles on the floor must be left out; upright ones may be.
  void add(const Fragment& fragment);
  /// Collective.
  CutVolumes finish() const;
  /// Calls `visit` with the integrals of each dual cell that may hold some volume, in a column that touches this
  /// rank's.
  void for_each_dual_cell(const Column& column,
                          const std::function<void(const Index3&, const CornerVolumes&)>& visit) const;

 private:
  struct Cut {
    CornerVolumes prism = CornerVolumes::Zero();
    Eigen::Vector4d cover = Eigen::Vector4d::Zero();  ///< the shadow on the dual cells below, by x-y basis function
    Twists prism_twists = Twists::Zero();
    Twists cover_twists = Twists::Zero();
  };

  void spread(const Index3& dual_cell, const CornerVolumes& corners, const Twists& twists, CutVolumes& volumes) const;
  /// Goes down a column of dual cells. Calls visit_full(dual cell, integrals) for those that are wholly inside, and
  /// visit_partial(dual cell, integrals, twists) for any others that may hold some volume.
  template <class VisitPartial, class VisitFull>
  void descend(int i, int j, VisitPartial visit_partial, VisitFull visit_full) const;

  const Grid& grid_;
  Rectangle dual_columns_;
  CellField<int> cut_at_;
  std::vector<Cut> cuts_;
  CellBox cut_box_;            ///< of the dual cells that are cut
  std::vector<int> cut_tops_;  ///< the highest of them, by `Grid::column`
};

}  // namespace meniscus
