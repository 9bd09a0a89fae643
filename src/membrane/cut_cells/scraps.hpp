#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "meniscus/grid/clipping.hpp"
#include "meniscus/grid/grid.hpp"

namespace meniscus::membrane {

/// What is kept of a Fragment once the volumes have had it.
struct Scrap {
  explicit Scrap(const Fragment& fragment) : dual_cell(fragment.dual_cell), basis(fragment.basis) {}

  Index3 dual_cell;
  Eigen::Matrix<double, 8, 3> basis;
};

/// A triangle of the mesh that cuts the grid.
struct CutTriangle {
  int index;
  Vec3 area;
  CellBox dual_cells;
  std::size_t first_scrap;
  std::size_t scraps;
};

/// This rank's triangles in their order, cut by the dual cells.
struct Scraps {
  std::vector<CutTriangle> triangles;
  std::vector<Scrap> all;

  std::span<const Scrap> of(const CutTriangle& triangle) const {
    return std::span(all).subspan(triangle.first_scrap, triangle.scraps);
  }

  void add(int index, const Vec3& area, const std::vector<Fragment>& fragments) {
    CellBox box;
    for (const Fragment& fragment : fragments) {
      for (int axis = 0; axis < 3; ++axis) {
        box.min()[axis] = std::min(box.min()[axis], fragment.dual_cell[axis]);
        box.max()[axis] = std::max(box.max()[axis], fragment.dual_cell[axis]);
      }
      all.emplace_back(fragment);
    }
    if (!fragments.empty()) triangles.push_back({index, area, box, all.size() - fragments.size(), fragments.size()});
  }
};

}  // namespace meniscus::membrane
