#include "meniscus/core/time_table.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace meniscus {
namespace {

TEST(TimeTable, ConstantHoldsForEverAndHasNoCorner) {
  const TimeTable table = 3.0;
  EXPECT_TRUE(table.is_constant());
  EXPECT_EQ(table(-1.0), 3.0);
  EXPECT_EQ(table(1e9), 3.0);
  EXPECT_TRUE(std::isinf(table.next_corner(-1.0)));
}

TEST(TimeTable, IsLinearBetweenItsPointsAndConstantOutside) {
  const TimeTable table({1.0, 2.0, 4.0}, {10.0, 30.0, 20.0});
  EXPECT_EQ(table(0.0), 10.0);
  EXPECT_EQ(table(1.25), 15.0);
  EXPECT_EQ(table(2.0), 30.0);
  EXPECT_EQ(table(3.0), 25.0);
  EXPECT_EQ(table(9.0), 20.0);
  EXPECT_EQ(table.largest(), 30.0);
  EXPECT_EQ(table.next_corner(0.0), 1.0);
  EXPECT_EQ(table.next_corner(2.0), 4.0);
  EXPECT_TRUE(std::isinf(table.next_corner(4.0)));
}

TEST(TimeTable, RepeatsBeforeAndAfterItsPoints) {
  const TimeTable table({1.0, 2.0, 4.0}, {10.0, 30.0, 10.0}, TimeTable::Outside::periodic);
  EXPECT_EQ(table(1.25 + 300.0), 15.0);
  EXPECT_EQ(table(1.25 - 3.0), 15.0);
  EXPECT_EQ(table.next_corner(4.0), 5.0);
  EXPECT_EQ(table.next_corner(-1.5), -1.0);
}

TEST(TimeTable, HasItsBounds) {
  const TimeTable table({1.0, 2.0, 4.0}, {10.0, -30.0, 20.0});
  EXPECT_EQ(table.least(), -30.0);
  EXPECT_EQ(table.largest(), 20.0);
  EXPECT_EQ(table.bound(), 30.0);
}

TEST(TimeTable, IntegratesExactlyAcrossCornersAndPeriods) {
  const TimeTable tap({1.0, 1.001, 1.002}, {0.0, 500.0, 0.0});
  EXPECT_NEAR(tap.integral(0.0, 100.0), 0.5, 1e-12);
  EXPECT_NEAR(tap.integral(0.9, 1.0005), 0.0625, 1e-12);
  EXPECT_NEAR(tap.mean(0.0, 2.0), 0.25, 1e-12);
  EXPECT_EQ(tap.mean(1.001, 1.001), 500.0);
  const TimeTable saw({1.0, 2.0}, {0.0, 4.0}, TimeTable::Outside::periodic);
  EXPECT_DOUBLE_EQ(saw.integral(-0.5, 1e9), 1.5 + 2e9);
  EXPECT_EQ(TimeTable(0.1).mean(0.3, 0.7), 0.1);
}

// The period 0.1 is not a binary fraction, so corners land on either side of a period's end.
TEST(TimeTable, SteppingFromCornerToCornerAlwaysAdvances) {
  const TimeTable table({0.0, 0.03, 0.1}, {0.0, 1.0, 0.0}, TimeTable::Outside::periodic);
  int corners = 0;
  for (double time = 0.0; time < 99.99; ++corners) {
    const double next = table.next_corner(time);
    ASSERT_GT(next, time);
    ASSERT_LT(next - time, 0.0701);
    time = next;
  }
  EXPECT_GE(corners, 2000);
}

TEST(TimeTable, ASineHasItsExactIntegralOnAndAfterItsRamp) {
  for (const double ramp : {0.0, 0.25, 0.7}) {  // the second beats with the sine at no frequency
    const TimeTable sine =
        TimeTable::sine_about(3.0, {.amplitude = -2.0, .frequency = 2.0, .phase = 0.4, .ramp = ramp});
    double sum = 0.0;
    for (int k = 0; k < 100'000; ++k) sum += 1e-5 * sine(0.1 + 1e-5 * (k + 0.5));
    EXPECT_NEAR(sine.mean(0.1, 1.1), sum, 1e-9);
    EXPECT_EQ(sine.least(), 1.0);
    EXPECT_EQ(sine.bound(), 5.0);
    EXPECT_LT(sine.resolving_step(), 0.5 / 20.0);
  }
}

}  // namespace
}  // namespace meniscus
