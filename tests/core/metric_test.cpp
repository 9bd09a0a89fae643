#include "meniscus/core/metric.hpp"

#include <gtest/gtest.h>

#include <random>

namespace meniscus {
namespace {

Grading random_grading(unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  Grading grading{{Vec3(-3.0, 0.0, 1.0), Vec3(draw(1.0, 30.0), draw(0.5, 9.0), 7.3)}, 1.0, draw(1.02, 2.0), {}};
  for (unsigned r = 0; r <= seed % 4; ++r) {
    Refinement refinement{{Vec3::Constant(-HUGE_VAL), Vec3::Constant(HUGE_VAL)}, draw(0.02, 1.0)};
    for (int axis = 0; axis < 3; ++axis) {
      if (axis > 0 && draw(0.0, 1.0) < 0.3) continue;
      refinement.box.min()[axis] = draw(grading.tank.min()[axis] - 0.5, grading.tank.max()[axis]);
      refinement.box.max()[axis] = refinement.box.min()[axis] + draw(0.0, 2.0);
    }
    grading.refinements.push_back(refinement);
  }
  return grading;
}

TEST(GradedCells, FillTheTankAndMeetEveryDemand) {
  constexpr double round_off = 1.0 + 1e-5;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Grading grading = random_grading(seed);
    const Metric metric(grading);
    for (int axis = 0; axis < 3; ++axis) {
      const Ruler& ruler = metric[axis];
      EXPECT_EQ(ruler.faces().front(), grading.tank.min()[axis]);
      EXPECT_EQ(ruler.faces().back(), grading.tank.max()[axis]);
      for (int i = 0; i < ruler.cells(); ++i) {
        EXPECT_LE(ruler.width(i), grading.spacing * round_off) << seed;
        EXPECT_LE(std::abs(std::log(ruler.width(i) / ruler.width(i - 1))), std::log(grading.growth * round_off))
            << seed;
        for (const Refinement& refinement : grading.refinements) {
          const bool is_inside =
              ruler.faces()[i] < refinement.box.max()[axis] && ruler.faces()[i + 1] > refinement.box.min()[axis];
          EXPECT_TRUE(!refinement.names(axis) || !is_inside || ruler.width(i) <= refinement.spacing * round_off)
              << seed;
        }
      }
    }
  }
}

TEST(GradedCells, AreNoMoreThanTheDemandsNeed) {
  const double spacing = 0.1;
  const Bounds everywhere_in_y(Vec3(0.0, -HUGE_VAL, -HUGE_VAL), Vec3(0.9, HUGE_VAL, HUGE_VAL));
  const Grading grading{{Vec3::Zero(), Vec3(100.0, 3.0, 2.5)}, 1.0, 1.2, {{everywhere_in_y, spacing}}};
  const double rising = std::log(10.0) / std::log(1.2);
  EXPECT_EQ(grading.count_cells(0), std::ceil(10.0 + rising + 99.0 - 0.9 / std::log(1.2)));
  EXPECT_EQ(grading.count_cells(1), 3.0);
  EXPECT_EQ(grading.count_cells(2), 3.0);
}

TEST(GradedCells, HaveCoordinatesThatLeadBackToThePoint) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    const Metric metric(random_grading(seed));
    const Bounds& tank = metric.bounds();
    EXPECT_LT((metric.coordinates(tank.min()) + Vec3::Constant(0.5)).norm(), 1e-12);
    for (const double share : {0.013, 0.4, 0.77, 1.0}) {
      const Vec3 point = tank.min() + share * tank.sizes();
      EXPECT_LT((metric.point(metric.coordinates(point)) - point).norm(), 1e-12);
      EXPECT_GE(metric.resolution(point), metric.finest_resolution() * (1.0 - 1e-12));
    }
  }
}

}  // namespace
}  // namespace meniscus
