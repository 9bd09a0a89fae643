#include "scenes.hpp"

namespace meniscus {
namespace {

using StillWater = OnOneRank;

/// Water 12 spacings deep, in a tank 16 wide.
Study still_pool(const std::string& more) {
  return study_of(R"(
liquid: {surface_tension: 0}
domain: {size: [0.16, 0.16, 0.16], spacing: 0.01, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 0.12}}]
)" + more);
}

double late_lift(const Study& study) {
  return late_mean(of_body(study, [](const BodyReport& body) { return body.force.z(); }));
}

TEST_F(StillWater, PressesOnTheWallsAndTheFloorWithItsWeightFromTheStart) {
  const Study study = still_pool(R"(
probes: [{name: floor, pressure: [0.08, 0.08, 0]}, {name: wall, pressure: [0, 0.08, 0.06]}, {name: corner, pressure: [0, 0, 0]}]
time: {end: 0.3})");
  for (const Series& gauges : {study.probes.front(), study.probes.back()}) {
    EXPECT_NEAR(gauges[0], rho * g * 0.12, 0.02 * rho * g * 0.12);
    EXPECT_NEAR(gauges[1], rho * g * 0.06, 0.02 * rho * g * 0.12);
    EXPECT_NEAR(gauges[2], rho * g * 0.12, 0.02 * rho * g * 0.12);
  }
  EXPECT_LT(study.most("max_speed"), 0.05 * std::sqrt(g * 0.12));
}

// The two boxes of the union overlap, and their tops are flush.
TEST_F(StillWater, LoadsABlockOnTheFloorWithTheColumnAboveIt) {
  for (const char* shape : {"{box: {size: [0.08, 0.08, 0.06]}}",
                            "{union: [{shape: {box: {size: [0.06, 0.08, 0.06]}}, position: [0, 0, 0]}, "
                            "{shape: {box: {size: [0.06, 0.08, 0.06]}}, position: [0.02, 0, 0]}]}"}) {
    const Study study = still_pool(fmt::format(
        "bodies: [{{name: block, shape: {}, position: [0.08, 0.08, 0.03], lock: all}}]\ntime: {{end: 0.2}}", shape));
    const double column = rho * g * 0.08 * 0.08 * 0.06;
    EXPECT_NEAR(-late_lift(study), column, 0.04 * column) << shape;
  }
}

TEST_F(StillWater, GivesABodyThinnerThanItsParticlesItsBuoyancy) {
  const std::pair<const char*, double> bodies[] = {
      {"{box: {size: [0.08, 0.08, 0.002]}}", 0.08 * 0.08 * 0.002},
      {"{box: {size: [0.003, 0.08, 0.08]}}", 0.08 * 0.08 * 0.003},
      {"{cylinder: {radius: 0.003, length: 0.08}}", pi * square(0.003) * 0.08}};
  for (const auto& [shape, volume] : bodies) {
    const Study study = still_pool(fmt::format(
        "bodies: [{{name: thin, shape: {}, position: [0.083, 0.08, 0.063], lock: all}}]\ntime: {{end: 0.3}}", shape));
    EXPECT_NEAR(late_lift(study), rho * g * volume, 0.1 * rho * g * volume) << shape;
  }
}

// The liquid ends 0.15 spacings into a cell whose centre is behind the wall.
TEST_F(StillWater, StartsAndStaysOnItsOwnSideOfAThinWallAndPushesOnIt) {
  const Study study = study_of(R"(
liquid: {surface_tension: 0}
domain: {size: [0.2, 0.06, 0.14], spacing: 0.01}
initial: [{box: {min: [0, 0, 0], max: [0.1015, 0.06, 0.1]}}]
bodies: [{name: wall, shape: {box: {size: [0.003, 0.1, 0.2]}}, position: [0.103, 0.03, 0.07], lock: all}]
time: {end: 0.3})");
  EXPECT_LT(study.most("max_x") - 0.005, 0.1015);
  const double thrust = 0.5 * rho * g * square(0.1) * 0.06;
  EXPECT_NEAR(late_mean(of_body(study, [](const BodyReport& body) { return body.force.x(); })), thrust, 0.05 * thrust);
}

TEST_F(StillWater, StaysCalmAtAShortStep) {
  const Study study = study_of(R"(
liquid: {surface_tension: 0}
domain: {size: [0.06, 0.06, 0.1], spacing: 0.01}
initial: [{pool: {level: 0.06}}]
time: {end: 0.03, step: 2e-5})");
  EXPECT_LT(study.most("max_speed"), 0.1 * std::sqrt(g * 0.06));
}

TEST_F(StillWater, FillsATankToItsLid) {
  const Study study = study_of(R"(
domain: {size: [0.08, 0.08, 0.08], spacing: 0.01}
initial: [{pool: {level: 0.08}}]
probes: [{name: low, pressure: [0.04, 0.04, 0]}, {name: high, pressure: [0.04, 0.04, 0.06]}]
time: {end: 0.5})");
  EXPECT_NEAR(study.probes.back()[0] - study.probes.back()[1], rho * g * 0.06, 0.03 * rho * g * 0.06);
  EXPECT_LT(study.last("max_speed"), 0.05 * std::sqrt(g * 0.08));
}

// In free flight a ball drags half its volume along. The walls and the wake take up to half of its way.
TEST_F(StillWater, LiftsABallThatIsALittleLighterAndDropsOneThatIsHeavier) {
  for (const double density : {950.0, 1060.0}) {
    const Study study = study_of(fmt::format(R"(
liquid: {{surface_tension: 0}}
domain: {{size: [0.22, 0.22, 0.24], spacing: 0.01, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 0.2}}}}]
bodies: [{{name: ball, shape: {{sphere: {{radius: 0.05}}}}, density: {}, position: [0.11, 0.11, 0.1]}}]
time: {{end: 0.25}})",
                                             density));
    const double flight = 0.5 * g * (rho - density) / (density + 0.5 * rho) * square(0.25);
    EXPECT_NEAR((study.body.back().position.z() - 0.1) / flight, 0.75, 0.25) << density;
  }
}

// omega^2 = g k tanh(k h).
TEST_F(StillWater, CarriesAStandingWaveThatLasts) {
  const Study study = study_of(R"(
liquid: {surface_tension: 0}
domain: {size: [0.9, 0.045, 0.45], spacing: 0.015, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 0.3, wave: {amplitude: 0.03, mode: [1, 0]}}}]
time: {end: 2})");
  const double omega = std::sqrt(g * pi / 0.9 * std::tanh(pi / 3.0));
  const std::complex<double> rate = fitted_rate(study.time, study.columns.at("com_x"), 0.2);
  EXPECT_NEAR(rate.imag(), omega, 0.02 * omega);
  EXPECT_NEAR(-rate.real() * 2.0 * pi / omega, 0.03, 0.03);
}

}  // namespace
}  // namespace meniscus
