#include "meniscus/grid/cut_volumes.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus {
namespace {

constexpr int uncut = -1;
constexpr double least_volume = 1e-9;  // of a cell: less than this is round-off

double tidied(double volume) { return volume < least_volume ? 0.0 : std::min(volume, 1.0); }

}  // namespace

VolumeIntegrator::VolumeIntegrator(const Grid& grid)
    : grid_(grid), dual_columns_{grid.mine().padded(1).begin, grid.mine().end}, cut_at_(grid.cell_field(uncut)) {}

void VolumeIntegrator::add(const Fragment& fragment, double shadow) {
  if (!dual_columns_.contains(fragment.dual_cell[0], fragment.dual_cell[1])) return;
  int& slot = cut_at_[grid_.index(fragment.dual_cell)];
  if (slot == uncut) {
    slot = static_cast<int>(cuts_.size());
    cuts_.emplace_back();
  }
  const CornerVolumes hats = fragment.hats.rowwise().sum();
  cuts_[slot].prism += fragment.prism;
  cuts_[slot].prism_twists += fragment.prism_twists;
  cuts_[slot].cover_twists += fragment.cover_twists;
  cuts_[slot].cover += shadow * (hats.head<4>() + hats.tail<4>());
}

void VolumeIntegrator::spread(const Index3& dual_cell, const CornerVolumes& corners, const Twists& twists,
                              CutVolumes& volumes) const {
  const int base = grid_.index(dual_cell);
  std::array<std::array<int, 2>, 3> hat;  // the step from `base` to the cell that has each hat
  for (int axis = 0; axis < 3; ++axis) {
    const int stride = grid_.stride(axis);
    hat[axis] = {dual_cell[axis] < 0 ? stride : 0, dual_cell[axis] < grid_.cells(axis) - 1 ? stride : 0};
    for (int s = 0; s < 2; ++s) volumes.twist[grid_.face(axis, base + hat[axis][s])] += twists(axis, s);
  }
  for (int c = 0; c < 8; ++c) {
    const Index3 step = {hat[0][corner_bit(c, 0)], hat[1][corner_bit(c, 1)], hat[2][corner_bit(c, 2)]};
    const int cell = base + step[0] + step[1] + step[2];
    volumes.cell[cell] += corners[c];
    for (int axis = 0; axis < 3; ++axis) {
      const int face = grid_.face(axis, cell - step[axis]);
      volumes.face[face] += corners[c];
      if (corner_bit(c, axis) == 1) volumes.centroid[face] += corners[c];
      volumes.edge[grid_.face(axis, base + step[axis])] += corners[c];
    }
  }
}

void VolumeIntegrator::for_each_dual_cell(
    const std::function<void(const Index3&, const CornerVolumes&, const Twists&)>& visit) const {
  for (int i = dual_columns_.begin[0]; i < dual_columns_.end[0]; ++i) {
    for (int j = dual_columns_.begin[1]; j < dual_columns_.end[1]; ++j) {
      Eigen::Vector4d cover = Eigen::Vector4d::Zero();
      Twists cover_twists = Twists::Zero();
      for (int k = grid_.cells(2) - 1; k >= -1; --k) {
        const int slot = cut_at_[grid_.index({i, j, k})];
        if (slot == uncut && cover.cwiseAbs().maxCoeff() < 1e-3 * least_volume) continue;
        const std::array<double, 2> height = hat_integrals(1.0, k);
        CornerVolumes corners;
        corners << height[0] * cover, height[1] * cover;
        Twists twists = cover_twists * Eigen::Vector2d(2.0 * height[0], 2.0 * height[1]).asDiagonal();
        if (slot != uncut) {
          twists += cuts_[slot].prism_twists;
          cover_twists += cuts_[slot].cover_twists;
          corners += cuts_[slot].prism;
          cover += cuts_[slot].cover;
        }
        visit({i, j, k}, corners, twists);
      }
    }
  }
}

CutVolumes VolumeIntegrator::finish() const {
  CutVolumes volumes{grid_.cell_field(), grid_.face_field(), grid_.face_field(), grid_.face_field(),
                     grid_.face_field()};
  for_each_dual_cell([&](const Index3& dual_cell, const CornerVolumes& corners, const Twists& twists) {
    spread(dual_cell, corners, twists, volumes);
  });

  grid_.for_each_cell([&](const Index3& cell, int index) {
    const double misfit = std::abs(volumes.cell[index] - 0.5) - 0.5;
    if (misfit > volumes.misfit) {
      volumes.misfit = misfit;
      volumes.misfit_cell = cell;
    }
    volumes.cell[index] = tidied(volumes.cell[index]);
  });
  for (int face = 0; face < 3 * grid_.size(); ++face) {
    const double volume = volumes.face[face];
    volumes.centroid[face] = volume < least_volume ? 0.5 : std::clamp(volumes.centroid[face] / volume, 0.0, 1.0);
    volumes.face[face] = tidied(volume);
    volumes.edge[face] = tidied(volumes.edge[face]);
  }
  grid_.fill_halo(volumes.cell);
  grid_.fill_halo(volumes.face);
  grid_.fill_halo(volumes.centroid);
  return volumes;
}

}  // namespace meniscus
