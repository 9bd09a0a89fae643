#include "meniscus/app/simulation.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "app/fixtures.hpp"
#include "app/toy_model.hpp"
#include "meniscus/app/schedule.hpp"
#include "meniscus/app/stopping.hpp"
#include "meniscus/core/error.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

std::vector<Moment> steps_of(const Overrides& overrides, const Script& script = {}) {
  Simulation simulation(ball(overrides).setup, Communicator::world(), toy_maker(script));
  simulation.start();
  std::vector<Moment> moments;
  while (!simulation.is_finished()) {
    simulation.step();
    moments.push_back(simulation.moment());
  }
  return moments;
}

std::string failure_of(const Overrides& overrides, const Script& script) {
  return message_of<RunError>([&] { steps_of(overrides, script); });
}

TEST(Simulation, AFixedStepDoesNotDrift) {
  const std::vector<Moment> moments = steps_of({"time.step=1e-4", "time.end=3"});
  EXPECT_EQ(moments.size(), 30000);
  const auto is_exact = [](const Moment& at) {
    return at.dt == 1e-4 && at.time == 1e-4 * static_cast<double>(at.step);
  };
  EXPECT_TRUE(std::all_of(moments.begin(), moments.end() - 1, is_exact));
  EXPECT_EQ(moments.back().time, 3.0);
}

TEST(Simulation, TheLastFixedStepEndsAtTheEndAndIsNoSliver) {
  EXPECT_NEAR(steps_of({"time.end=0.25"}).back().dt, 0.05, 1e-15);
  for (const char* end : {"0.3", "0.29999999", "0.30000001", "0.30001"}) {
    const std::vector<Moment> moments = steps_of({std::string("time.end=") + end});
    EXPECT_EQ(moments.size(), 3) << end;
    EXPECT_EQ(moments.back().time, std::stod(end));
  }
  EXPECT_TRUE(steps_of({"time.end=0"}).empty());
}

TEST(Simulation, AutomaticStepsAreEvenedOutNearTheEnd) {
  const std::vector<Moment> moments = steps_of({"time.step=auto", "time.end=0.3001"});
  EXPECT_EQ(moments.size(), 11);
  EXPECT_EQ(moments.front().dt, 0.03);
  EXPECT_NEAR(moments.back().dt, 0.0901 / 4, 1e-15);
  EXPECT_EQ(moments.back().time, 0.3001);
}

TEST(Simulation, AFailedStepIsHalvedAndRejoinsItsMultiples) {
  Script script;
  script.on_advance = [](double time, double dt) {
    if (time == 0.25 && dt > 0.1) throw StepError("too long");
  };
  std::vector<double> times;
  for (const Moment& moment : steps_of({"time.step=0.25"}, script)) times.push_back(moment.time);
  EXPECT_EQ(times, (std::vector{0.25, 0.3125, 0.5, 0.75, 1.0}));
}

TEST(Simulation, HalvingGivesUp) {
  Script script;
  script.on_advance = [](double, double) { throw StepError("the mesh tangled"); };
  EXPECT_EQ(failure_of({}, script), "the mesh tangled, even with a step of 0.0015625 s");
  script.on_advance = [](double time, double dt) {
    if (time + dt > 0.57) throw StepError("a wall in time");
  };
  EXPECT_PRED2(contains, failure_of({}, script), "a wall in time");
  EXPECT_PRED2(contains, failure_of({"time.step=auto"}, script), "a wall in time");
}

TEST(Simulation, AnAutomaticStepThatCollapsesIsAFailure) {
  Script script;
  script.suggested_step = [](double time) { return 0.5 * (0.5 - time); };
  EXPECT_PRED2(contains, failure_of({"time.step=auto"}, script), "too short to reach the end");
  script.suggested_step = [](double) { return std::nan(""); };
  EXPECT_PRED2(contains, failure_of({"time.step=auto"}, script), "nan");
}

TEST(Schedule, OutputIsDueAtTheFirstStepAtOrPastEachMultiple) {
  const auto due_steps = [](double interval) {
    std::vector<std::int64_t> steps;
    Moment before;
    for (const Moment& now : steps_of({})) {
      if (passes_multiple(before, now, interval)) steps.push_back(now.step);
      before = now;
    }
    return steps;
  };
  EXPECT_EQ(due_steps(0.25), (std::vector<std::int64_t>{3, 5, 8, 10}));
  EXPECT_EQ(due_steps(0.3 + 1e-9), (std::vector<std::int64_t>{3, 6, 9}));
  EXPECT_EQ(due_steps(0.0).size(), 10);
  EXPECT_TRUE(due_steps(INFINITY).empty());
}

TEST(WallBudget, LeavesRoomForAStepAndACheckpoint) {
  WallBudget hour(3600.0);
  EXPECT_FALSE(hour.is_spent(3500.0));
  hour.note_step(100.0);
  hour.note_step(1.0);
  hour.note_checkpoint(50.0);
  EXPECT_FALSE(hour.is_spent(3200.0));
  EXPECT_TRUE(hour.is_spent(3300.0));
  EXPECT_FALSE(WallBudget(std::nullopt).is_spent(1e9));
}

}  // namespace
}  // namespace meniscus
