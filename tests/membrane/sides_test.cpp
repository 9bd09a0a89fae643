// Mirrors, absorbing sides and reservoirs.

#include "meniscus/core/error.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

TEST(Mirrors, AQuarterOfATankGivesTheWholeBodysMotionAndForce) {
  const auto bob = [](double width, double middle) {
    return Study(fmt::format(R"(
liquid: {{viscosity: 0.01}}
domain: {{size: [{0}, {0}, 6 mm], spacing: 0.5 mm, walls: {{slip: true}}, sides: {{x_min: {{kind: mirror}}, y_min: {{kind: mirror}}}}}}
initial: [{{pool: {{level: 4.07 mm}}}}]
bodies:
  - {{name: ball, shape: {{sphere: {{radius: 1.2 mm}}}}, density: 1500, position: [{1}, {1}, 4.07 mm], force: [0, 0, -0.1 mN],
     spring: {{anchor: [{1}, {1}, 5 mm], stiffness: 0.05}}}}
time: {{end: 10 ms, step: 0.5 ms}})",
                             width, middle));
  };
  const Study whole = bob(8 * mm, 4 * mm);
  const Study quarter = bob(4 * mm, 0.0);
  const auto sinking = [](const Study& study) { return 4.07 * mm - study.body.back().position.z(); };
  EXPECT_NEAR(sinking(quarter) / sinking(whole), 1.0, 0.02);
  EXPECT_NEAR(quarter.body.back().force.z() / whole.body.back().force.z(), 1.0, 0.03);
  EXPECT_EQ(quarter.body.back().force.head<2>().norm() + quarter.body.back().position.head<2>().norm(), 0.0);
  EXPECT_NEAR(quarter.body_column("line_length") / whole.body_column("line_length"), 1.0, 0.01);
  EXPECT_NEAR(4.0 * quarter.last("volume") / whole.last("volume"), 1.0, 1e-4);
}

TEST(AbsorbingSides, TakeAWavesEnergyAndCountIt) {
  const auto ripple = [](const std::string& side) {
    return Study(fmt::format(R"(
liquid: {{viscosity: 0}}
domain: {{size: [30 mm, 1 mm, 6 mm], spacing: 1 mm, walls: {{slip: true}}, floor: {{slip: true}}, sides: {{x_max: {}}}}}
initial: [{{pool: {{level: 4.6 mm, wave: {{amplitude: 0.05 mm, mode: [4, 0]}}}}}}]
time: {{end: 0.25, step: 0.8 ms}})",
                             side));
  };
  const double k = 4.0 * pi / (30 * mm);
  const double of_wave = 0.25 * (rho * g + sigma * square(k)) * square(0.05 * mm) * 30 * square(mm);
  const auto lost = [&](const Study& study) {
    return (study.energy_less_work().front() - study.energy_less_work().back()) / of_wave;
  };
  const Study absorbed = ripple("{kind: absorbing, width: 15 mm}");
  EXPECT_LT(lost(ripple("{kind: mirror}")), 0.05);
  EXPECT_NEAR(lost(absorbed), 1.0, 0.03);
  EXPECT_NEAR(absorbed.last("dissipated") / of_wave, lost(absorbed), 0.03);
}

// A column of height h over a reservoir swings at sqrt(g / h) about the level of its pressure.
TEST(Reservoirs, AColumnSwingsAboutTheLevelOfItsPressure) {
  const Study study(R"(
liquid: {viscosity: 0}
domain: {size: [1 mm, 1 mm, 12 mm], spacing: 0.25 mm, walls: {slip: true}, floor: {kind: reservoir, pressure: 98.1}}
initial: [{pool: {level: 9.9 mm}}]
time: {end: 0.34, step: 2 ms})");
  const double omega = fitted_rate(study.time, study.columns.at("volume")).imag();
  EXPECT_NEAR(omega / std::sqrt(g / (10 * mm)), 1.0, 0.01);
  EXPECT_NEAR(study.most("max_z") / (10.1 * mm), 1.0, 1e-3);
  EXPECT_NEAR(
      (study.last("volume_added") - study.last("volume_removed")) / (study.last("volume") - study.first("volume")), 1.0,
      1e-9);
  EXPECT_NEAR(study.last("volume_removed") / (0.2 * cube(mm)), 1.5 + 0.5 * std::cos(0.34 * omega), 0.02);
  EXPECT_EQ(study.last("rejected_steps"), 0.0);
}

// Half a channel of width 2 h carries h^3 dp / (3 mu L) for each length across it.
TEST(Reservoirs, TwoDrivePoiseuillesFlowBetweenThem) {
  const Study study(R"(
gravity: 0
liquid: {viscosity: 1}
domain:
  size: [12 mm, 0.5 mm, 1 mm]
  spacing: 0.125 mm
  walls: {slip: true}
  sides: {x_min: {kind: reservoir, pressure: 36}, x_max: {kind: reservoir}}
initial: [{box: {min: [-1, -1, -1], max: [1, 1, 1]}}]
probes: [{name: u, velocity: [6 mm, 0.2 mm, 0.5 mm]}]
time: {end: 0.1, step: 20 ms})");
  const double discharge = cube(mm) * 36.0 / (3.0 * 12 * mm) * 0.5 * mm;
  const Series& added = study.columns.at("volume_added");
  EXPECT_NEAR((added[5] - added[4]) / 0.02 / discharge, 1.0, 0.04);
  EXPECT_NEAR(study.probe.back() / (36.0 / (12 * mm) * 0.375 * square(mm)), 1.0, 0.04);
  EXPECT_NEAR(study.last("volume_removed") / study.last("volume_added"), 1.0, 1e-9);
  EXPECT_NEAR(study.last("work") / study.last("dissipated"), 1.0, 0.02);
}

// So narrow a meniscus is a spherical cap, and Jurin's height is that of its mean.
TEST(Reservoirs, FillABoreOfThreeCellsToJurinsHeight) {
  const Study study(R"(
domain:
  size: [3 mm, 3 mm, 17 mm]
  spacing: 0.25 mm
  floor: {kind: reservoir, pressure: 29.43 Pa}
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial: [{pool: {level: 3.1 mm}}]
bodies:
  - {name: tube, shape: {tube: {inner_radius: 0.7 mm, outer_radius: 1.3 mm, length: 15 mm}}, contact_angle: 60,
     position: [0, 0, 9 mm], lock: all}
time: {settle: true, end: 0}
probes: [{name: apex, height: [0, 0]}]
)");
  const double radius = 0.7 * mm;
  const double cosine = 0.5;
  const double mean_over_apex = radius / cosine * (1.0 - 2.0 / 3.0 * (1.0 - std::pow(0.75, 1.5)) / square(cosine));
  EXPECT_NEAR((study.probe.back() + mean_over_apex - 3 * mm) / (2.0 * sigma * cosine / (rho * g * radius)), 1.0, 0.005);
}

TEST(Reservoirs, SettleAtJurinsHeightOrSayThatTheLiquidFlows) {
  const std::string slot = R"(
initial: [{pool: {level: 3 mm}}]
time: {end: 0, settle: true}
domain:
  size: [1 mm, 0.5 mm, 7 mm]
  spacing: 0.25 mm
  walls: {slip: true}
  floor: {kind: reservoir, pressure: 10}
)";
  const Study study(slot + "  sides: {x_max: {contact_angle: 60}}");
  EXPECT_NEAR(study.last("volume") / (0.5 * square(mm)) / ((10.0 + 0.5 * sigma / mm) / (rho * g)), 1.0, 1e-3);
  EXPECT_THROW(Study(slot + "  sides: {x_max: {kind: reservoir, pressure: 20}}"), RunError);
}

}  // namespace
}  // namespace meniscus
