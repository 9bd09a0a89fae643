#include "meniscus/core/timers.hpp"

#include <gtest/gtest.h>

namespace meniscus {
namespace {

void wait_for_a_tick() {
  const auto start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() == start) {
  }
}

TEST(Timers, InnerPhasePausesTheOuterOne) {
  Timers timers;
  double outer_at_pause = 0.0;
  {
    const auto outer = timers.time("outer");
    {
      const auto inner = timers.time("inner");
      outer_at_pause = timers.seconds().at("outer");
      wait_for_a_tick();
    }
    EXPECT_EQ(timers.seconds().at("outer"), outer_at_pause);
    EXPECT_GT(timers.seconds().at("inner"), 0.0);
    wait_for_a_tick();
  }
  EXPECT_GT(timers.seconds().at("outer"), outer_at_pause);
}

TEST(Timers, PhaseAddsUpOverItsScopesAndStopsBetweenThem) {
  Timers timers;
  const auto run = [&](const std::string& phase) {
    const auto scope = timers.time(phase);
    wait_for_a_tick();
  };
  run("solve");
  const double first = timers.seconds().at("solve");
  run("remesh");
  EXPECT_EQ(timers.seconds().at("solve"), first);
  run("solve");
  EXPECT_GT(timers.seconds().at("solve"), first);
}

}  // namespace
}  // namespace meniscus
