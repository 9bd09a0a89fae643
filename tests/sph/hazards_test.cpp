#include <omp.h>

#include <cstdlib>

#include "meniscus/core/error.hpp"
#include "meniscus/core/vector_instructions.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "meniscus/io/checkpoint.hpp"
#include "meniscus/sph/layer_making.hpp"
#include "scenes.hpp"
#include "support/resuming.hpp"

namespace meniscus {
namespace {

const Communicator& world() {
  static const Communicator ranks = Communicator::world();
  return ranks;
}

/// A pool 5 spacings deep around a fixed ball, with one thing changed in its first state.
class Hazard : public testing::Test {
 protected:
  static constexpr double spacing = 0.01;
  /// A particle that falls the pool's depth reaches this.
  static constexpr double falling_speed = 1.0;

  template <class Change>
  void start(const std::string& end, const Change& change) {
    const Case setup = sph_case(R"(
domain: {size: [0.12, 0.1, 0.1], spacing: 0.01}
initial: [{pool: {level: 0.05}}]
bodies: [{name: ball, shape: {sphere: {radius: 0.025}}, density: 1000, position: [0.08, 0.05, 0.04], lock: all}]
time: {end: )" + end + "}");
    Simulation calm(setup, world());
    calm.start();
    Snapshot snapshot(calm, world());
    rows = snapshot.rows();
    change(snapshot);
    snapshot.resume(simulation.emplace(setup, world()), world());
  }

  double top_speed_to_the_end() {
    double speed = 0.0;
    while (!simulation->is_finished()) {
      simulation->step();
      speed = std::max(speed, column(*simulation, "max_speed"));
    }
    return speed;
  }

  void expect_all_in_the_tank_and_out_of_the_ball() {
    Snapshot last(*simulation, world());
    EXPECT_EQ(last.rows(), rows);
    for (int row = 0; row < last.rows(); ++row) {
      EXPECT_TRUE(Bounds(Vec3::Zero(), Vec3(12, 10, 10)).contains(last.position(row)));
      EXPECT_GT((last.position(row) - ball).norm(), 2.5);
    }
  }

  const Vec3 ball = {8, 5, 4};
  std::optional<Simulation> simulation;
  int rows = 0;
};

TEST_F(Hazard, AParticleOnABoundaryParticleComesOutGently) {
  start("0.3", [&](Snapshot& state) {
    const auto [x, y, z] = sph::make_layer(*make_sphere(0.025), spacing).points.back().position;
    state.position(state.row_of(0)) = ball + Vec3(x, y, z);
  });
  EXPECT_LT(top_speed_to_the_end(), falling_speed);
  expect_all_in_the_tank_and_out_of_the_ball();
}

TEST_F(Hazard, TwoParticlesThatCoincideBurstNothing) {
  start("0.3", [](Snapshot& state) { state.position(state.row_of(222)) = state.position(state.row_of(322)); });
  EXPECT_LT(top_speed_to_the_end(), falling_speed);
  expect_all_in_the_tank_and_out_of_the_ball();
}

TEST_F(Hazard, AParticleAtAMillionMetresASecondStaysInAndMakesNoEnergy) {
  start("1 us", [](Snapshot& state) { state.velocity(state.row_of(222)) = Vec3(0.8e6, 0.6e6, 0.0); });
  const double energy = column(*simulation, "kinetic_energy");
  EXPECT_NEAR(energy, 0.5 * rho * cube(spacing) * 1e12, 1e-6 * energy);
  EXPECT_LE(top_speed_to_the_end(), 1e6);
  EXPECT_LT(column(*simulation, "kinetic_energy"), energy);
  expect_all_in_the_tank_and_out_of_the_ball();
}

// Until the last layer, the liquid leaves a gap h under a plate of half-width a at about a / (2 h) times its speed.
TEST(Squeezing, APlateThatIsDrivenOntoTheFloorBurstsNothing) {
  const Study study = study_of(R"(
liquid: {surface_tension: 0}
domain: {size: [0.14, 0.14, 0.12], spacing: 0.01}
initial: [{pool: {level: 0.04}}]
bodies: [{name: plate, shape: {box: {size: [0.08, 0.08, 0.04]}}, mass: 1, position: [0.07, 0.07, 0.06], velocity: [0, 0, -0.2], lock: all}]
time: {end: 0.2})");
  EXPECT_LT(study.most("max_speed"), 5.0 * 0.2 * 0.04 / 0.01);
}

TEST(Emptiness, OneParticleFallsFreelyWhileTheOtherRanksHaveNone) {
  const Study study = study_of(R"(
domain: {size: [0.2, 0.2, 0.5], spacing: 0.01}
initial: [{box: {min: [0.05, 0.05, 0.4], max: [0.06, 0.06, 0.41]}}]
time: {end: 0.1})");
  EXPECT_EQ(study.last("particles"), 1.0);
  EXPECT_NEAR(study.last("max_speed"), g * 0.1, 1e-5);
}

TEST(Emptiness, ATankWithNoLiquidReportsZeros) {
  const Study study = study_of(R"(
domain: {size: [0.2, 0.2, 0.2], spacing: 0.01}
bodies: [{name: ball, shape: {sphere: {radius: 0.03}}, density: 500, position: [0.1, 0.1, 0.1]}]
probes: [{name: top, height: [0.1, 0.1]}]
time: {end: 0.3})");
  for (const auto& [name, values] : study.columns) EXPECT_TRUE(name == "iterations" || values.back() == 0.0) << name;
  EXPECT_EQ(study.probe.back(), 0.0);
  EXPECT_NEAR(study.body.back().position.z(), 0.03, 1e-3);
}

TEST(Failure, APistonInAFullTankEndsTheRunOnEveryRank) {
  const std::string message = message_of<RunError>([] {
    study_of(R"(
domain: {size: [0.06, 0.06, 0.06], spacing: 0.01}
initial: [{pool: {level: 0.06}}]
bodies: [{name: ram, shape: {box: {size: [0.06, 0.06, 0.2]}}, mass: 1, position: [0.03, 0.03, 0.13], velocity: [0, 0, -1], lock: all}]
time: {end: 0.03})");
  });
  EXPECT_PRED2(contains, message, "no room");
}

TEST(Failure, AFixedStepThatIsTooLongIsHalved) {
  const Study study = study_of(R"(
gravity: 0
liquid: {surface_tension: 0}
domain: {size: [0.2, 0.1, 0.1], spacing: 0.01}
initial: [{drop: {center: [0.05, 0.05, 0.05], radius: 0.03, velocity: [2, 0, 0]}}]
time: {end: 0.02, step: 0.01})");
  EXPECT_DOUBLE_EQ(study.time.at(1), 0.005);
  EXPECT_NEAR(study.last("com_x") - study.first("com_x"), 0.04, 1e-6);
}

TEST(SameBits, OnAnyRanks) {
  if (world().size() == 1) GTEST_SKIP();
  for (const char* liquid : {"", "liquid: {viscosity: 2}", "sph: {tension: akinci}"}) {
    const Case setup = stirred(liquid);
    const Series together = outcome(setup, world());
    if (!world().is_root()) continue;
    EXPECT_EQ(together, outcome(setup, Communicator::self())) << liquid;
  }
}

TEST(SameBits, WithAnyThreadsAndInstructions) {
  if (world().size() > 1) GTEST_SKIP();
  const Series usual = outcome(stirred(""), world());
  const int threads = omp_get_max_threads();
  const Instructions best = std::exchange(vector_instructions, Instructions::baseline);
  omp_set_num_threads(threads == 2 ? 1 : 2);
  EXPECT_EQ(outcome(stirred(""), world()), usual);
  omp_set_num_threads(threads);
  vector_instructions = best;
}

TEST(SameBits, AfterARestartInTheMiddleOfAStrokeOnOneRank) {
  const Case setup = stirred("liquid: {viscosity: 2}");
  Simulation whole(setup, world());
  whole.start();
  while (whole.moment().time < 0.5 * setup.time.end) whole.step();
  Snapshot middle(whole, world());
  Simulation resumed(setup, Communicator::self());
  middle.resume(resumed, Communicator::self());
  EXPECT_EQ(numbers_in(resumed.report()), numbers_in(whole.report()));
  finish(whole);
  finish(resumed);
  EXPECT_EQ(numbers_in(resumed.report()), numbers_in(whole.report()));
  EXPECT_NEAR(whole.report().bodies[0].position.x(), 1.5 * mm + 0.3 * setup.time.end, 1e-12);
  EXPECT_LT(whole.report().bodies[0].force.x(), 0.0);
}

// Its first ten steps were those of another scheme, so only the bulk's motion is that of an unbroken run.
TEST_F(OldCheckpoint, OfTheSecondFormatResumes) {
  const std::string folder = MENISCUS_SOURCE_DIR "/tests/sph/format_2/";
  const Case setup = load_case(folder + "chip.yaml", world()).setup;
  const Study unbroken(setup, world());
  Simulation resumed(setup, world());
  read_checkpoint(folder + "step_10.h5", world(),
                  [&](const CheckpointLabel& label, const StateReader& state) { resumed.resume(label.moment, state); });
  EXPECT_EQ(resumed.moment().step, 10);
  const double stored_speed = column(resumed, "max_speed");
  while (!resumed.is_finished()) {
    resumed.step();
    EXPECT_LT(column(resumed, "max_speed"), stored_speed);  // the stored pressure gives no jolt
  }
  EXPECT_EQ(column(resumed, "volume"), unbroken.last("volume"));
  EXPECT_NEAR(column(resumed, "com_x"), unbroken.last("com_x"), 0.05 * 0.1 * setup.time.end);
  EXPECT_NEAR(column(resumed, "com_z"), unbroken.last("com_z"), 0.3 * setup.domain.spacing);
}

// Another C library may round the first ten steps differently.
TEST_F(OldCheckpoint, OfTheFifthFormatResumes) {
  expect_same_ending(MENISCUS_SOURCE_DIR "/tests/sph/format_5/tap.yaml", 1e-3);
}

}  // namespace
}  // namespace meniscus
