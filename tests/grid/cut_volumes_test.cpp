#include "meniscus/grid/cut_volumes.hpp"

#include <gtest/gtest.h>

#include <random>

namespace meniscus {
namespace {

const Lattice small_lattice{Vec3::Zero(), 1.0, {9, 8, 7}};

/// A random tetrahedron in the tank, clipped.
struct ClippedTetrahedron {
  ClippedTetrahedron(const Grid& grid, unsigned seed, double margin) : outflow(grid.cell_field<Vec3>(Vec3::Zero())) {
    std::mt19937 random(seed);
    std::array<Vec3, 4> x;
    for (Vec3& corner : x) {
      for (int a = 0; a < 3; ++a) {
        corner[a] = std::uniform_real_distribution(margin - 0.5, small_lattice.cells[a] - 0.5 - margin)(random);
      }
    }
    volume = (x[1] - x[0]).cross(x[2] - x[0]).dot(x[3] - x[0]) / 6.0;
    if (volume < 0.0) std::swap(x[0], x[1]);
    volume = std::abs(volume);
    centroid = (x[0] + x[1] + x[2] + x[3]) / 4.0;

    VolumeIntegrator integrator(grid);
    std::vector<Fragment> fragments;
    for (const Index3& face : {Index3{0, 2, 1}, Index3{0, 1, 3}, Index3{1, 2, 3}, Index3{2, 0, 3}}) {
      const Vec3 area = 0.5 * (x[face[1]] - x[face[0]]).cross(x[face[2]] - x[face[0]]);
      clip_triangle({x[face[0]], x[face[1]], x[face[2]]}, small_lattice.cells, fragments);
      for (const Fragment& fragment : fragments) {
        integrator.add(fragment, area.z());
        for (int c = 0; c < 8; ++c) {
          const Index3 cell = grid.clamped(corner_of(fragment.dual_cell, c));
          if (grid.mine().contains(cell[0], cell[1])) outflow[grid.index(cell)] += fragment.basis.row(c).sum() * area;
        }
      }
    }
    volumes = integrator.finish();
  }

  double volume;
  Vec3 centroid;
  CutVolumes volumes;
  CellField<Vec3> outflow;  ///< the integral of phi n dA
};

// The basis functions sum to 1 and, between the outermost cell centres, reproduce linear functions.
TEST(CutVolumes, GiveATetrahedronsVolumeAndCentroid) {
  const Grid grid(Partition(Communicator::world(), small_lattice));
  for (unsigned seed = 0; seed < 20; ++seed) {
    const ClippedTetrahedron shape(grid, seed, 0.5);
    Eigen::Matrix<double, 6, 1> sums = Eigen::Matrix<double, 6, 1>::Zero();
    grid.for_each_cell([&](const Index3& cell, int index) {
      sums.head<3>() += shape.volumes.cell[index] * to_vector(cell);
      sums[3] += shape.volumes.cell[index];
      sums[4] += shape.volumes.face[index] * (cell[0] + shape.volumes.centroid[index]);
      sums[5] += shape.volumes.edge[grid.face(2, index)];
    });
    grid.ranks().sum_each({sums.data(), 6});
    EXPECT_NEAR((sums.head<3>() - shape.volume * shape.centroid).norm(), 0.0, 1e-7);
    EXPECT_NEAR(sums[3], shape.volume, 1e-8);
    EXPECT_NEAR(sums[4], shape.volume * shape.centroid.x(), 1e-7);
    EXPECT_NEAR(sums[5], shape.volume, 1e-8);
    EXPECT_LT(shape.volumes.misfit, 1e-12);
  }
}

TEST(CutVolumes, LetAUniformFlowPassWithoutDivergence) {
  const Grid grid(Partition(Communicator::world(), small_lattice));
  for (unsigned seed = 0; seed < 20; ++seed) {
    const ClippedTetrahedron shape(grid, seed, 0.0);
    grid.for_each_cell([&](const Index3& cell, int index) {
      for (int axis = 0; axis < 3; ++axis) {
        const int upper = grid.face(axis, index);
        const double in = cell[axis] > 0 ? shape.volumes.face[upper - grid.stride(axis)] : 0.0;
        const double on = grid.has_inner_face(cell, axis) ? shape.volumes.face[upper] : 0.0;
        EXPECT_NEAR(in - on, shape.outflow[index][axis], 3e-9);
      }
    });
  }
}

}  // namespace
}  // namespace meniscus
