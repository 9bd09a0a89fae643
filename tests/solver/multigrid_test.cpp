#include <gtest/gtest.h>
#include <petscsys.h>

#include <cmath>

#include "meniscus/solver/block_system.hpp"

namespace meniscus {
namespace {

using Kind = BlockMethod::Kind;

// The seven-point Laplacian on a box of cells that is held at zero above its top, in slabs along x. The right side is
// made from a known solution, which has both long and short waves.
class Poisson {
 public:
  /// No entry crosses the plane before the cells x = `wall`.
  explicit Poisson(const Index3& cells, int wall = 0)
      : cells_(cells), wall_(wall), numbering_(ranks_, {(slab(ranks_.rank() + 1) - slab(ranks_.rank())) * section()}) {}

  /// Checks the answer, and returns the iterations. Every entry is a multiple of the `unit`.
  int solve(Kind kind, double unit = 1.0) const {
    BlockSystem system(numbering_);
    for (Unknown row = numbering_.first(); numbering_.is_mine(row); ++row) add_row(system, row, unit);
    Timers timers;
    const Solution solution = std::move(system).solve({"poisson_", {{"cells", kind, 1.0}}, {0}, 1e-10}, timers);
    double error = 0.0;
    for (int i = 0; i < numbering_.count(); ++i) {
      error = std::max(error, std::abs(solution.values[i] - exact(numbering_.first() + i)));
    }
    EXPECT_LT(error, 1e-6);
    return solution.iterations;
  }

 private:
  int section() const { return cells_[1] * cells_[2]; }
  int slab(int rank) const { return cells_[0] * rank / ranks_.size(); }
  Index3 cell(Unknown row) const {
    const auto number = static_cast<int>(row);
    return {number / section(), number % section() / cells_[2], number % cells_[2]};
  }
  double exact(Unknown row) const { return std::cos(3.0 * cell(row)[0] / cells_[0]) + 0.1 * std::sin(1.7 * row); }

  void add_row(BlockSystem& system, Unknown row, double unit) const {
    const Index3 here = cell(row);
    const Index3 strides = {section(), cells_[2], 1};
    system.locate(row, here);
    for (int axis = 0; axis < 3; ++axis) {
      if (here[axis] == 0 || (axis == 0 && here[0] == wall_)) continue;
      const Unknown other = row - strides[axis];
      system.add(row, row, unit);
      system.add(other, other, unit);
      system.add_pair(row, other, -unit);
      system.add_to_right_side(row, unit * (exact(row) - exact(other)));
      system.add_to_right_side(other, unit * (exact(other) - exact(row)));
    }
    if (here[2] < cells_[2] - 1) return;
    system.add(row, row, unit);
    system.add_to_right_side(row, unit * exact(row));
  }

  Communicator ranks_ = Communicator::world();
  Index3 cells_;
  int wall_;
  Numbering numbering_;
};

TEST(Multigrid, TakesAboutAsManyIterationsOnSixtyTimesTheCells) {
  const int few = Poisson({13, 11, 10}).solve(Kind::lattice_aggregation);
  const int many = Poisson({51, 45, 40}).solve(Kind::lattice_aggregation);
  EXPECT_LE(many, 25);
  EXPECT_LE(many, few + 6);
}

TEST(Multigrid, LosesLittleToTheRestartsThatALargeSystemGets) {
  EXPECT_LE(Poisson({64 * Communicator::world().size(), 40, 40}).solve(Kind::lattice_aggregation), 32);
}

TEST(Multigrid, KeepsTheTwoSidesOfAWallApart) {
  const int open = Poisson({32, 24, 24}).solve(Kind::lattice_aggregation);
  EXPECT_LE(Poisson({32, 24, 24}, 13).solve(Kind::lattice_aggregation), open + 3);
}

TEST(Multigrid, SolvesASheetWithoutALattice) { EXPECT_LE(Poisson({90, 1, 80}).solve(Kind::mesh_aggregation), 45); }

TEST(Multigrid, SolvesWithRanksThatHoldNothing) { Poisson({2, 30, 30}).solve(Kind::lattice_aggregation); }

TEST(Multigrid, GivesWayToThePreconditionerThatAnOptionNames) {
  const Poisson poisson({20, 20, 20});
  const int own = poisson.solve(Kind::lattice_aggregation);
  check(PetscOptionsSetValue(nullptr, "-poisson_cells_pc_type", "jacobi"));
  EXPECT_GT(poisson.solve(Kind::lattice_aggregation), 3 * own);
  check(PetscOptionsSetValue(nullptr, "-poisson_cells_pc_type", "gamg"));
  EXPECT_LT(poisson.solve(Kind::lattice_aggregation), 2 * own);
  check(PetscOptionsClearValue(nullptr, "-poisson_cells_pc_type"));
  EXPECT_EQ(poisson.solve(Kind::lattice_aggregation), own);
}

TEST(Multigrid, GivesWayToFactorsOfAnySize) {
  check(PetscOptionsSetValue(nullptr, "-poisson_cells_pc_type", Communicator::world().size() == 1 ? "lu" : "bjacobi"));
  const Poisson poisson({8, 8, 8});
  EXPECT_NEAR(poisson.solve(Kind::lattice_aggregation, 1e-20), poisson.solve(Kind::lattice_aggregation), 1);
  check(PetscOptionsClearValue(nullptr, "-poisson_cells_pc_type"));
}

}  // namespace
}  // namespace meniscus
