#include <gtest/gtest.h>

#include "meniscus/app/review.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/sph/sph.hpp"
#include "scenes.hpp"

namespace meniscus {
namespace {

using Kind = SphSettings::Device;

Case on(Kind device, Case setup) {
  setup.sph.device = device;
  return setup;
}

/// Each test runs on the devices that this build and this machine have.
class OnADevice : public testing::TestWithParam<Kind> {
 protected:
  void SetUp() override {
    if (const auto refusal = refusal_by_device(on_it(stirred("")), everyone)) GTEST_SKIP() << *refusal;
  }

  static Case on_it(Case setup) { return on(GetParam(), std::move(setup)); }

  const Communicator everyone = Communicator::world();
};

INSTANTIATE_TEST_SUITE_P(, OnADevice, testing::Values(Kind::emulated, Kind::gpu),
                         [](const auto& of) { return of.param == Kind::gpu ? "gpu" : "emulated"; });

Case stirred_without_bodies(const std::string& more) {
  Case setup = stirred(more);
  setup.bodies.clear();
  return setup;
}

TEST_P(OnADevice, ARunWithoutBodiesHasTheProcessorsBits) {
  for (const char* liquid : {"", "liquid: {viscosity: 2}", "sph: {tension: akinci}"}) {
    const Case setup = stirred_without_bodies(liquid);
    EXPECT_EQ(outcome(on_it(setup), everyone), outcome(on(Kind::cpu, setup), everyone)) << liquid;
  }
}

// A device reads the distance to a body from a table, which rounds its edges a little.
TEST_P(OnADevice, BodiesMoveAsOnTheProcessor) {
  const Case setup = stirred("liquid: {viscosity: 2}");
  const Study found(on_it(setup), everyone);
  const Study wanted(on(Kind::cpu, setup), everyone);
  EXPECT_EQ(found.last("volume"), wanted.last("volume"));
  EXPECT_NEAR(found.last("kinetic_energy") / wanted.last("kinetic_energy"), 1.0, 0.01);
  const BodyReport& paddle = wanted.bodies.back()[0];
  EXPECT_LT((found.bodies.back()[0].force - paddle.force).norm(), 0.02 * paddle.force.norm());
  const Vec3 drift = wanted.bodies.back()[1].position - wanted.bodies.front()[1].position;
  EXPECT_LT((found.bodies.back()[1].position - wanted.bodies.back()[1].position).norm(), 0.02 * drift.norm());
}

TEST_P(OnADevice, ARunWithBodiesHasTheSameBitsOnAnyRanks) {
  if (everyone.size() == 1) GTEST_SKIP();
  const Case setup = on_it(stirred(""));
  const Series together = outcome(setup, everyone);
  if (!everyone.is_root()) return;
  EXPECT_EQ(together, outcome(setup, Communicator::self()));
}

TEST_P(OnADevice, CheckpointsPassToItAndBack) {
  const Case setup = on(Kind::cpu, stirred_without_bodies(""));
  const auto run_to = [&](Simulation& simulation, double share) {
    while (simulation.moment().time < share * setup.time.end) simulation.step();
    return Snapshot(simulation, everyone);
  };
  Simulation first(setup, everyone);
  Simulation second(on_it(setup), everyone);
  Simulation third(setup, everyone);
  first.start();
  run_to(first, 0.3).resume(second, everyone);
  run_to(second, 0.6).resume(third, everyone);
  finish(first);
  finish(third);
  EXPECT_EQ(numbers_in(third.report()), numbers_in(first.report()));
}

// The wall is thinner than a cell of its table, so nodes on both of its sides surround the nearest particles.
TEST_P(OnADevice, AThinWallHoldsWaterBackAndBearsItsThrust) {
  const Study study(on_it(sph_case(R"(
liquid: {surface_tension: 0, viscosity: 1}
domain: {size: [0.14, 0.04, 0.14], spacing: 0.01, walls: {slip: true}}
initial: [{box: {min: [0, 0, 0], max: [0.07, 0.04, 0.1]}}]
bodies: [{name: wall, shape: {box: {size: [0.002, 0.1, 0.2]}}, position: [0.071, 0.02, 0.07], lock: all}]
time: {end: 0.2})")),
                    everyone);
  EXPECT_LT(study.most("max_x"), 0.07 + 0.25 * 0.01 + 1e-4);  // a particle's cube, at the clearance
  const double thrust = late_mean(of_body(study, [](const BodyReport& wall) { return wall.force.x(); }));
  EXPECT_NEAR(thrust / (0.5 * rho * g * square(0.1) * 0.04), 1.0, 0.04);
}

TEST(NoGpu, IsAnInputErrorThatSaysWhy) {
  const Communicator ranks = Communicator::world();
  const CaseFile file = parse_case(
      "model: sph\nsph: {device: gpu}\ndomain: {size: [1, 1, 1], spacing: 0.1}\n"
      "initial: [{pool: {level: 0.5}}]\ntime: {end: 0}",
      "pool.yaml", ranks);
  const std::optional<std::string> shortage = device_shortage(file, ranks);
  if (!shortage) GTEST_SKIP() << "there is a GPU";
  EXPECT_TRUE(shortage->starts_with("pool.yaml:2: sph.device: this build has no code for a GPU") ||
              shortage->starts_with("pool.yaml:2: sph.device: no usable GPU was found"))
      << *shortage;
  EXPECT_THROW(Study(file.setup, ranks), InputError);
}

TEST(ASmallGpu, IsToldOfBeforeTheRun) {
  const Case setup =
      sph_case("domain: {size: [1, 1, 2], spacing: 0.01}\ninitial: [{pool: {level: 1}}]\ntime: {end: 1}");
  EXPECT_FALSE(gpu_shortage(setup, 2e9));
  EXPECT_NE(gpu_shortage(setup, 5e8).value_or("").find("GB of GPU memory, and 0.5 GB are free"), std::string::npos);
}

}  // namespace
}  // namespace meniscus
