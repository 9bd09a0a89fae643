#include "meniscus/solver/block_system.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

// A string of beads under unit tension, tied at both ends, whose heights must sum to a given area. The multiplier acts
// as a uniform load, so the beads lie on a parabola. Every rank adds a share of every entry.
class BeadString : public testing::Test {
 protected:
  static constexpr int beads_on_a_rank = 40;

  Unknown bead(int i) const { return numbering.first(1, i / beads_on_a_rank) + i % beads_on_a_rank; }
  double height(int i) const { return 0.5 * (i + 1.0) * (beads - i); }

  BlockSystem make_system() const {
    BlockSystem system(numbering);
    const double share = 1.0 / ranks.size();
    for (int i = 0; i < beads; ++i) {
      system.add(bead(i), bead(i), -2.0 * share);
      if (i > 0) system.add_pair(bead(i), bead(i - 1), share);
      system.add_pair(0, bead(i), share);
      system.add_to_right_side(0, share * height(i));
    }
    system.add_to_preconditioner(0, 0, share * std::pow(beads, 3));
    return system;
  }

  const Communicator ranks = Communicator::world();
  const int beads = beads_on_a_rank * ranks.size();
  const Numbering numbering{ranks, {ranks.is_root() ? 1 : 0, beads_on_a_rank}};
  const SolverSettings settings{
      "string_",
      {{"load", BlockMethod::Kind::direct, 1.0}, {"beads", BlockMethod::Kind::mesh_aggregation, -1.0}},
      {1, 0, 1},
      1e-11};
  Timers timers;
};

TEST_F(BeadString, HangsInAParabola) {
  const Solution solution = make_system().solve(settings, timers);
  EXPECT_LT(solution.iterations, 20);
  for (int i = 0; i < beads; ++i) {
    if (!numbering.is_mine(bead(i))) continue;
    EXPECT_NEAR(solution.values[bead(i) - numbering.first()] / height(i), 1.0, 1e-8);
  }
}

TEST_F(BeadString, IsFoundAtOnceFromAHintOfAnySize) {
  BlockSystem system = make_system();
  if (ranks.is_root()) system.hint(0, -3.0);
  for (int i = 0; i < beads; ++i) {
    if (numbering.is_mine(bead(i))) system.hint(bead(i), -3.0 * height(i));
  }
  const Solution solution = std::move(system).solve(settings, timers);
  EXPECT_LE(solution.iterations, 1);
  EXPECT_NEAR(solution.values.back() / height((ranks.rank() + 1) * beads_on_a_rank - 1), 1.0, 1e-8);
}

TEST_F(BeadString, FailsOnEveryRankIfOneAddsANonFiniteValue) {
  BlockSystem system = make_system();
  if (ranks.rank() == ranks.size() - 1) system.add_to_right_side(bead(3), NAN);
  EXPECT_THROW(std::move(system).solve(settings, timers), StepError);
}

}  // namespace
}  // namespace meniscus
