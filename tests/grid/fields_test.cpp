#include <gtest/gtest.h>

#include <random>

#include "meniscus/grid/extension.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus {
namespace {

const Lattice lattice{Vec3::Zero(), 1.0, {17, 14, 12}};

/// Samples function(coordinates, axis) on the inner faces, and fills the halo.
template <class Function>
FaceField<> sampled(const Grid& grid, Function function) {
  FaceField<> field = grid.face_field();
  grid.for_each_cell([&](const Index3& cell, int index) {
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 face = to_vector(cell) + 0.5 * Vec3::Unit(axis);
      if (grid.has_inner_face(cell, axis)) field[grid.face(axis, index)] = function(face, axis);
    }
  });
  grid.fill_halo(field);
  return field;
}

double label(const Index3& cell) { return cell[0] + 100.0 * cell[1] + 10000.0 * cell[2]; }

TEST(Grid, MovesAFieldToRectanglesNarrowerThanTheHalo) {
  const Communicator ranks = Communicator::world();
  const Grid even(Partition(ranks, lattice));
  const Grid lopsided(Partition(ranks, lattice, {{{0, 0}, 1000}, {{1, 1}, 1000}, {{2, 2}, 1000}}));
  CellField<> field = even.cell_field();
  even.for_each_cell([&](const Index3& cell, int index) { field[index] = label(cell); });
  const CellField<> moved = lopsided.adopt(even, field);
  lopsided.for_each_cell([&](const Index3& cell, int index) { EXPECT_EQ(moved[index], label(cell)); }, Grid::halo);
}

TEST(Grid, KeepsTheLowestLayersOfAFieldAsItsHeightChanges) {
  const Partition partition(Communicator::world(), lattice);
  const Grid whole(partition);
  const Grid low(partition, 3);
  EXPECT_LT(low.size(), whole.size());
  CellField<> field = low.cell_field();
  low.for_each_cell([&](const Index3& cell, int index) { field[index] = label(cell); });
  const CellField<> raised = whole.adopt(low, field);
  whole.for_each_cell(
      [&](const Index3& cell, int index) { EXPECT_EQ(raised[index], cell[2] < 3 ? label(cell) : 0.0); });
  const CellField<> lowered = low.adopt(whole, raised);
  low.for_each_cell([&](const Index3& cell, int index) { EXPECT_EQ(lowered[index], label(cell)); }, Grid::halo);
}

TEST(Grid, CollectsAllThatTheHalosHold) {
  const Grid grid(Partition(Communicator::world(), lattice));
  CellField<> field = grid.cell_field();
  double given = 0.0;
  grid.for_each_cell([&](const Index3& cell, int index) { given += field[index] = label(cell); }, Grid::halo);
  grid.collect_halo(field);
  double held = 0.0;
  grid.for_each_cell([&](const Index3&, int index) { held += field[index]; });
  EXPECT_EQ(grid.ranks().sum(held), grid.ranks().sum(given));
}

// The mirror images make a flow with no flux and no shear at the lower sides smooth across them.
TEST(Stencil, IsExactForCubicsRightUpToTheTanksSides) {
  const Grid grid(Partition(Communicator::world(), lattice));
  const auto flow = [](const Vec3& coordinates, int axis) {
    const Vec3 x = coordinates + Vec3::Constant(0.5);
    return (x[axis] + 0.1 * cube(x[axis])) * (1.0 + square(x[(axis + 1) % 3])) * (2.0 - square(x[(axis + 2) % 3]));
  };
  const FaceField<> field = sampled(grid, flow);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> coordinate(-0.5, 8.0);
  for (int trial = 0; trial < 600; ++trial) {
    const Vec3 point = Vec3::NullaryExpr([&] { return coordinate(random); });
    if (grid.partition().owner(lattice.point(point)) != grid.ranks().rank()) continue;
    EXPECT_NEAR(Stencil<4>(grid, point, trial % 3)(field), flow(point, trial % 3), 1e-8);
  }
}

double ball(const Vec3& point, int) { return (point - Vec3(8.2, 6.6, 5.4)).norm() < 3.3 ? 1.0 : 0.0; }

TEST(Extension, CarriesALinearFieldOneRingPastAFlatSurfaceAndTwo) {
  const Grid grid(Partition(Communicator::world(), lattice));
  const auto below = [](const Vec3& point, int) { return point.z() < 4.2 ? 1.0 : 0.0; };
  const auto linear = [](const Vec3& point, int axis) { return axis + point.dot(Vec3(1.0, -2.0, 3.0)); };
  FaceField<> field =
      sampled(grid, [&](const Vec3& point, int axis) { return below(point, axis) > 0.0 ? linear(point, axis) : 99.0; });
  Extension<3>(grid, sampled(grid, below), 0.5).apply(field, Extension<3>::Order::linear);
  grid.for_each_cell([&](const Index3& cell, int index) {
    if (!grid.has_inner_face(cell, 0)) return;
    const Vec3 level(cell[0] + 0.5, cell[1], std::min(cell[2], 6));
    EXPECT_NEAR(field[index], cell[2] <= 9 ? linear(level, 0) : 0.0, 1e-12);
  });
}

TEST(Extension, GivesTheSameBitsOnAnyRanks) {
  const auto extended = [](const Grid& grid) {
    FaceField<> field = sampled(grid, [](const Vec3& point, int axis) { return std::sin(point.prod() + axis); });
    Extension<3>(grid, sampled(grid, ball), 0.5).apply(field, Extension<3>::Order::linear);
    return field;
  };
  const Grid alone(Partition(Communicator::self(), lattice));
  const Grid shared(Partition(Communicator::world(), lattice));
  const FaceField<> whole = extended(alone);
  const FaceField<> part = extended(shared);
  const auto compare = [&](const Index3& cell, int index) {
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_EQ(part[shared.face(axis, index)], whole[alone.face(axis, alone.index(cell))]);
    }
  };
  shared.for_each_cell(compare, Grid::halo);
}

}  // namespace
}  // namespace meniscus
