#include "meniscus/grid/cut_volumes.hpp"

#include <gtest/gtest.h>

#include <random>

namespace meniscus {
namespace {

const Lattice small_lattice{Vec3::Zero(), 1.0, {9, 8, 7}};

Lattice graded_lattice() {
  const Refinement refinement{{Vec3(2.0, 0.0, 3.0), Vec3(2.5, 0.5, 3.2)}, 0.2};
  const auto graded =
      std::make_shared<const Metric>(Grading{{Vec3::Zero(), Vec3(7.3, 6.0, 5.0)}, 1.0, 1.5, {refinement}});
  return {Vec3::Zero(), 1.0, graded->cells(), graded};
}

/// A random tetrahedron in the tank, clipped.
struct ClippedTetrahedron {
  ClippedTetrahedron(const Grid& grid, unsigned seed, double margin) : outflow(grid.cell_field<Vec3>(Vec3::Zero())) {
    std::mt19937 random(seed);
    std::array<Vec3, 4> x;
    for (Vec3& corner : x) {
      for (int a = 0; a < 3; ++a) {
        corner[a] = std::uniform_real_distribution(margin - 0.5, grid.cells(a) - 0.5 - margin)(random);
      }
      corner = grid.metric().point(corner);
    }
    volume = (x[1] - x[0]).cross(x[2] - x[0]).dot(x[3] - x[0]) / 6.0;
    if (volume < 0.0) std::swap(x[0], x[1]);
    volume = std::abs(volume);
    centroid = (x[0] + x[1] + x[2] + x[3]) / 4.0;

    VolumeIntegrator integrator(grid);
    std::vector<Fragment> fragments;
    for (const Index3& face : {Index3{0, 2, 1}, Index3{0, 1, 3}, Index3{1, 2, 3}, Index3{2, 0, 3}}) {
      const Vec3 area = 0.5 * (x[face[1]] - x[face[0]]).cross(x[face[2]] - x[face[0]]);
      clip_triangle({x[face[0]], x[face[1]], x[face[2]]}, grid.metric(), fragments);
      for (const Fragment& fragment : fragments) {
        integrator.add(fragment);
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

class OnAnyCells : public testing::TestWithParam<Lattice> {};
INSTANTIATE_TEST_SUITE_P(CutVolumes, OnAnyCells, testing::Values(small_lattice, graded_lattice()),
                         [](const auto& lattice) { return lattice.param.graded ? "Graded" : "Cubes"; });

// The basis functions sum to 1 and, between the outermost cell centres, reproduce linear functions.
TEST_P(OnAnyCells, GiveATetrahedronsVolumeAndCentroid) {
  const Grid grid(Partition(Communicator::world(), GetParam()));
  for (unsigned seed = 0; seed < 20; ++seed) {
    const ClippedTetrahedron shape(grid, seed, 0.5);
    Eigen::Matrix<double, 6, 1> sums = Eigen::Matrix<double, 6, 1>::Zero();
    grid.for_each_cell([&](const Index3& cell, int index) {
      const Vec3 centre = grid.metric().centre(cell);
      const Vec3 spans = grid.metric().spans(cell);
      const Vec3 gaps = grid.metric().gaps(cell);
      sums.head<3>() += shape.volumes.cell[index] * spans.prod() * centre;
      sums[3] += shape.volumes.cell[index] * spans.prod();
      sums[4] += shape.volumes.face[index] * gaps.x() * spans.y() * spans.z() *
                 (centre.x() + gaps.x() * shape.volumes.moments.centroid[index]);
      sums[5] += shape.volumes.moments.edge[grid.face(2, index)] * gaps.x() * gaps.y() * spans.z();
    });
    grid.ranks().sum_each({sums.data(), 6});
    EXPECT_NEAR((sums.head<3>() - shape.volume * shape.centroid).norm(), 0.0, 1e-7);
    EXPECT_NEAR(sums[3], shape.volume, 1e-8);
    EXPECT_NEAR(sums[4], shape.volume * shape.centroid.x(), 1e-7);
    EXPECT_NEAR(sums[5], shape.volume, 1e-8);
    EXPECT_LT(shape.volumes.misfit, 1e-12);
  }
}

TEST_P(OnAnyCells, LetAUniformFlowPassWithoutDivergence) {
  const Grid grid(Partition(Communicator::world(), GetParam()));
  for (unsigned seed = 0; seed < 20; ++seed) {
    const ClippedTetrahedron shape(grid, seed, 0.0);
    grid.for_each_cell([&](const Index3& cell, int index) {
      for (int axis = 0; axis < 3; ++axis) {
        const int upper = grid.face(axis, index);
        const double in = cell[axis] > 0 ? shape.volumes.face[upper - grid.stride(axis)] : 0.0;
        const double on = grid.has_inner_face(cell, axis) ? shape.volumes.face[upper] : 0.0;
        EXPECT_NEAR((in - on) * grid.metric().section(cell, axis), shape.outflow[index][axis], 3e-9);
      }
    });
  }
}

}  // namespace
}  // namespace meniscus
