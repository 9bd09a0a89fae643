#include "scenes.hpp"

namespace meniscus {
namespace {

using Bench = OnOneRank;

// A drop in a shaken tank is left behind by the double integral of gravity.
TEST_F(Bench, GravityInTimeMovesAFreeDrop) {
  const Study study = study_of(R"(
gravity: {amplitude: [2, 0, 0], frequency: 5 Hz}
liquid: {surface_tension: 0}
domain: {size: [0.2, 0.1, 0.1], spacing: 0.01}
initial: [{drop: {center: [0.05, 0.05, 0.05], radius: 0.03}}]
time: {end: 0.4})");
  const double travel = 2.0 / (2.0 * pi * 5.0) * 0.4;
  EXPECT_NEAR(study.last("com_x") - study.first("com_x"), travel, 0.002 * travel);
}

TEST_F(Bench, ATiltedTankHasTheSlopeOfItsGravity) {
  const Study study = study_of(R"(
gravity: {at: [0, 0.5], value: [[0, 0, -9.81], [2, 0, -9.81]]}
liquid: {viscosity: 1, surface_tension: 0}
domain: {size: [0.16, 0.04, 0.16], spacing: 0.01}
initial: [{pool: {level: 0.08}}]
probes: [{name: left, pressure: [0, 0.02, 0.02]}, {name: right, pressure: [0.16, 0.02, 0.02]}]
time: {end: 1.5})");
  EXPECT_NEAR(study.probes.back()[1] - study.probes.back()[0], rho * 2.0 * 0.16, 0.05 * rho * 2.0 * 0.16);
}

// A piston that lifts a column of height h at the acceleration a bears rho h (g + a).
TEST_F(Bench, ADrivenPistonFollowsItsVelocityAndBearsTheLiquidsInertia) {
  const Study study = study_of(R"(
liquid: {surface_tension: 0}
domain: {size: [0.06, 0.06, 0.24], spacing: 0.01, walls: {slip: true}}
initial: [{pool: {level: 0.12}}]
bodies: [{name: piston, shape: {box: {size: [0.1, 0.1, 0.08]}}, position: [0.03, 0.03, 0], lock: all,
          velocity: {at: [0, 0.15], value: [[0, 0, 0], [0, 0, 0.75]]}}]
probes: [{name: u, velocity: [0.03, 0.03, 0.13]}]
time: {end: 0.15})");
  EXPECT_NEAR(study.body.back().position.z(), 0.5 * 0.75 * 0.15, 1e-12);
  EXPECT_NEAR(study.body.back().velocity.z(), 0.75, 1e-12);
  const double load = rho * 0.06 * 0.06 * 0.08 * (g + 5.0);
  EXPECT_NEAR(-late_mean(of_body(study, [](const BodyReport& body) { return body.force.z(); })), load, 0.04 * load);
  EXPECT_NEAR(study.probes.back()[0], 0.0, 0.02);
  EXPECT_NEAR(study.probes.back()[2], 0.75, 0.03);
}

TEST_F(Bench, ASpringSwingsABodyAndATorqueTurnsIt) {
  const Study study = study_of(R"(
gravity: 0
domain: {size: [0.4, 0.2, 0.2], spacing: 0.02}
bodies: [{name: ball, shape: {sphere: {radius: 0.05}}, mass: 2, position: [0.25, 0.1, 0.1], torque: [0, 0, 0.002],
          spring: {anchor: [0.2, 0.1, 0.1], stiffness: 200, damping: 1}}]
time: {end: 1.2})");
  const auto rate = fitted_rate(study.time, of_body(study, [](const BodyReport& body) { return body.position.x(); }));
  EXPECT_NEAR(rate.imag(), 10.0, 0.1);
  EXPECT_NEAR(rate.real(), -0.25, 0.01);
  EXPECT_NEAR(study.body.back().angular_velocity.z(), 0.002 * 1.2 / (0.4 * 2.0 * square(0.05)), 1e-9);
}

TEST_F(Bench, ASpringCarriesWhatBuoyancyLeaves) {
  const Study study = study_of(R"(
liquid: {viscosity: 0.5, surface_tension: 0}
domain: {size: [0.12, 0.12, 0.16], spacing: 0.01}
initial: [{pool: {level: 0.14}}]
bodies: [{name: ball, shape: {sphere: {radius: 0.03}}, density: 2000, position: [0.06, 0.06, 0.07],
          spring: {anchor: [0.06, 0.06, 0.075], stiffness: 100, damping: 6}}]
time: {end: 0.6})");
  const double stretch = (2000.0 - rho) * 4.0 / 3.0 * pi * cube(0.03) * g / 100.0;
  EXPECT_NEAR(0.075 - study.body.back().position.z(), stretch, 0.05 * stretch);
}

TEST_F(Bench, AJetGivesAPlateItsMomentumAndDrainsTakeItAway) {
  const Study study = study_of(R"(
gravity: 0
liquid: {surface_tension: 0}
domain: {size: [0.2, 0.2, 0.12], spacing: 0.005}
nozzles: [{center: [0.1, 0.1, 0.1], radius: 0.02, discharge: 2.5e-3}]
bodies: [{name: plate, shape: {box: {size: [0.3, 0.3, 0.04]}}, position: [0.1, 0.1, 0], lock: all}]
drains: [{min: [0, 0, 0], max: [0.02, 0.2, 0.12]}, {min: [0.18, 0, 0], max: [0.2, 0.2, 0.12]},
         {min: [0, 0, 0], max: [0.2, 0.02, 0.12]}, {min: [0, 0.18, 0], max: [0.2, 0.2, 0.12]}]
probes: [{name: cut, section: {z: 0.07}}, {name: waist, neck: {z: [0.02, 0.08]}}, {name: dry, section: {x: 0.005}}]
time: {end: 0.2})");
  const double area = pi * square(0.02);
  const double force = rho * square(2.5e-3) / area;
  EXPECT_NEAR(-late_mean(of_body(study, [](const BodyReport& body) { return body.force.z(); })), force, 0.06 * force);
  EXPECT_NEAR(study.last("volume_added"), 2.5e-3 * 0.2, 0.51 * cube(0.005));
  EXPECT_GT(study.last("volume_removed"), 0.3 * study.last("volume_added"));
  EXPECT_NEAR(study.last("volume"), study.last("volume_added") - study.last("volume_removed"), 1e-15);
  EXPECT_NEAR(study.probes.back()[0], area, 0.03 * area);
  EXPECT_NEAR(study.probes.back()[1], area, 0.05 * area);
  EXPECT_EQ(study.probes.back()[2], 0.0);
}

TEST_F(Bench, ANozzleUnderWaterRaisesAndLowersTheLevelByItsDischarge) {
  for (const char* place :
       {"center: [0.05, 0.05, 0], axis: [0, 0, 1]", "center: [0.03, 0.05, 0.04], axis: [1, 0, 0]"}) {
    for (const double discharge : {2e-4, -2e-4}) {
      const Study study = study_of(fmt::format(R"(
liquid: {{viscosity: 0.1, surface_tension: 0}}
domain: {{size: [0.1, 0.1, 0.16], spacing: 0.01}}
initial: [{{pool: {{level: 0.1}}}}]
nozzles: [{{{}, radius: 0.02, discharge: {}}}]
time: {{end: 1}})",
                                               place, discharge));
      const double rise = discharge / square(0.1);
      EXPECT_NEAR(study.last("volume") - study.first("volume"), discharge, 0.51e-6) << place << discharge;
      EXPECT_NEAR(study.last("com_z") - study.first("com_z"), 0.5 * rise, 0.1 * std::abs(0.5 * rise))
          << place << discharge;
      EXPECT_LT(study.most("max_speed"), 3.0 * 2e-4 / (pi * square(0.02))) << place << discharge;
    }
  }
}

TEST_F(Bench, ANozzleMovesWithItsBody) {
  const Study study = study_of(R"(
gravity: 0
liquid: {surface_tension: 0}
domain: {size: [0.3, 0.1, 0.3], spacing: 0.01}
bodies: [{name: tap, shape: {box: {size: [0.08, 0.08, 0.04]}}, position: [0.05, 0.05, 0.26], velocity: [1, 0, 0], lock: all}]
nozzles: [{center: [0.05, 0.05, 0.24], radius: 0.025, discharge: 2e-3}]
time: {end: 0.15})");
  const double length = 2e-3 / (pi * square(0.025)) * 0.15;
  EXPECT_NEAR(study.last("com_x"), 0.2, 0.003);
  EXPECT_NEAR(study.last("com_z"), 0.24 - 0.5 * length, 0.05 * length);
}

}  // namespace
}  // namespace meniscus
