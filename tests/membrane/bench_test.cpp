// Experiments that are shaken, pulled and fed.

#include "meniscus/core/error.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

/// The share by which the energy, less the work and plus what was dissipated, has changed, of the work.
double unexplained(const Study& study) {
  const Series energy = study.energy_less_work();
  return (energy.back() + study.last("dissipated") - energy.front()) / std::abs(study.last("work"));
}

TEST(Shaking, APoolFeelsTheGravityOfTheMoment) {
  const Study study(pool(2 * mm, 0.5 * mm) + R"(
gravity: {mean: 9.81, amplitude: 5, frequency: 50 Hz}
probes: [{name: p, pressure: [1 mm, 1 mm, 1.07 mm]}]
time: {end: 25 ms})");
  for (std::size_t i = 0; i < study.time.size(); ++i) {
    EXPECT_NEAR(study.probe[i], rho * 4 * mm * (g + 5.0 * std::sin(100.0 * pi * study.time[i])), 1e-3);
  }
  EXPECT_GT(study.time.size(), 40U);
}

TEST(Shaking, TheLedgerCountsItsWork) {
  const Study study(R"(
liquid: {viscosity: 0.02}
gravity: {mean: [0, 0, -9.81], amplitude: [2, 0, 0], frequency: 12 Hz}
domain: {size: [10 mm, 1 mm, 8 mm], origin: [-5 mm, 0, 0], spacing: 0.5 mm, walls: {slip: true}}
initial: [{pool: {level: 5.07 mm}}]
time: {end: 0.25, step: 1 ms})");
  EXPECT_NEAR(unexplained(study), 0.0, 0.03);
  EXPECT_EQ(study.last("rejected_steps"), 0.0);
}

// The force on a sphere that is swung deep in an ideal liquid is in phase with its acceleration.
TEST(Drives, ABodyFollowsItsVelocityAndFeelsItsAddedMassWithoutLag) {
  const Study study(R"(
gravity: 0
liquid: {viscosity: 0}
domain: {size: [4 mm, 4 mm, 9 mm], spacing: 0.25 mm, sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}}
initial: [{pool: {level: 8.1 mm}}]
bodies: [{name: ball, shape: {sphere: {radius: 1 mm}}, position: [0, 0, 4 mm], lock: all,
          velocity: {amplitude: [0, 0, 1 mm/s], frequency: 100 Hz}}]
time: {end: 7.5 ms, step: 0.25 ms})");
  const double omega = 200.0 * pi;
  const double greatest = 2.0 / 3.0 * pi * rho * cube(mm) * omega * 1e-3;
  for (std::size_t i = 3; i < study.time.size(); ++i) {
    const double phase = omega * study.time[i];
    EXPECT_NEAR(study.body[i].position.z(), 4 * mm + 1e-3 / omega * (1.0 - std::cos(phase)), 1e-15);
    EXPECT_NEAR(study.body[i].velocity.z(), 1e-3 * std::sin(phase), 1e-15);
    EXPECT_NEAR(study.body[i].force.z() / greatest, -std::cos(phase), i % 20 == 10 ? 0.02 : 0.09) << i;
  }
}

const std::string ball_in_the_air = R"(
gravity: 0
domain: {size: [4 mm, 4 mm, 8 mm], spacing: 1 mm}
initial: [{pool: {level: 1.1 mm}}]
bodies:
  - name: ball
    shape: {sphere: {radius: 1 mm}}
    mass: 10 mg
    position: [2 mm, 2 mm, 5 mm]
)";

TEST(Springs, SwingAtTheirFrequencyAndFadeByTheirDamping) {
  const Study study(ball_in_the_air + R"(    spring: {anchor: [2 mm, 2 mm, 5.5 mm], stiffness: 0.1, damping: 0.2 mN s/m}
time: {end: 0.11, step: 0.4 ms})");
  Series heights;
  for (const BodyReport& ball : study.body) heights.push_back(ball.position.z());
  const std::complex<double> rate = fitted_rate(study.time, heights);
  EXPECT_NEAR(rate.imag() / std::sqrt(1e4 - 1e2), 1.0, 2e-3);
  EXPECT_NEAR(rate.real() / -10.0, 1.0, 0.01);
  EXPECT_NEAR(study.last("dissipated") / (study.first("body_energy") - study.last("body_energy")), 1.0, 0.01);
}

TEST(Springs, AMovingAnchorDrawsTheBodyAndDoesWork) {
  const Study study(ball_in_the_air + R"(    spring:
      {anchor: {at: [0, 0.2], value: [[2 mm, 2 mm, 5 mm], [2 mm, 2 mm, 6 mm]]}, stiffness: 0.1, damping: 2 mN s/m}
time: {end: 0.15, step: 0.5 ms})");
  EXPECT_NEAR(study.body.back().position.z() / (5.75 * mm), 1.0, 1e-5);
  EXPECT_NEAR(unexplained(study), 0.0, 0.05);
}

TEST(Torques, GiveTheirAngularImpulseAndWork) {
  const Study study(ball_in_the_air + "    torque: [0, 4 nN m, 0]\ntime: {end: 20 ms, step: 0.2 ms}");
  EXPECT_NEAR(study.body.back().angular_velocity.y() / (4e-9 * 0.02 / (0.4e-5 * square(mm))), 1.0, 1e-6);
  EXPECT_NEAR(unexplained(study), 0.0, 0.01);
}

/// A quarter of a drop on a nozzle of 1 mm radius in the floor, which it does not wet.
std::string fed_drop(const std::string& feed, const std::string& time) {
  return fmt::format(R"(
gravity: 0
liquid: {{viscosity: 0.05}}
domain: {{size: [2 mm, 2 mm, 2.4 mm], spacing: 0.2 mm, walls: {{slip: true}}, floor: {{contact_angle: 150}}}}
nozzles: [{{center: [0, 0, 0], axis: [0, 0, 1], radius: 1 mm, {}}}]
probes: [{{name: p, pressure: [0.2 mm, 0.2 mm, 0.3 mm]}}]
time: {})",
                     feed, time);
}

TEST(Nozzles, StartFullAndFeedAndDrawTheirExactVolume) {
  const Study study(
      fed_drop("discharge: {at: [0, 20 ms, 30 ms, 50 ms], value: [0, 20 uL/s, 0, -10 uL/s]}", "{end: 50 ms}"));
  EXPECT_NEAR(study.first("volume") / (pi / 6.0 * cube(mm)), 1.0, 0.01);
  EXPECT_NEAR(study.last("volume_added") / 0.3e-9, 1.0, 1e-9);
  EXPECT_NEAR(study.last("volume_removed") / 0.1e-9, 1.0, 1e-9);
  EXPECT_NEAR((study.last("volume") - study.first("volume")) / 0.2e-9, 1.0, 1e-9);
  EXPECT_LT(study.volume_correction(), 0.01);
  EXPECT_NEAR(unexplained(study), 0.0, 0.03);
}

// The drop stays pinned on the rim, and shrinks to the cap that has the nozzle's pressure.
TEST(Nozzles, AGivenPressureSetsTheCurvatureOfADrop) {
  const Study study(fed_drop("pressure: 100", "{end: 60 ms}"));
  const double base = study.last("max_x");
  const double height = study.last("max_z");
  EXPECT_NEAR(base / mm, 1.0, 0.03);
  EXPECT_NEAR(4.0 * sigma * height / (square(base) + square(height)) / 100.0, 1.0, 0.02);
  EXPECT_NEAR(study.probe.back() / 100.0, 1.0, 0.005);
  EXPECT_NEAR(
      (study.last("volume_added") - study.last("volume_removed")) / (study.last("volume") - study.first("volume")), 1.0,
      1e-9);
}

TEST(Nozzles, AJetLeavesAWallOrAMovingBodyAtItsSpeed) {
  const std::string on_body = R"(
bodies: [{name: gun, shape: {cylinder: {radius: 1.4 mm, length: 2 mm}}, position: [0, 0, 0.1 mm], lock: all, contact_angle: 150,
          velocity: [0, 0, 0.05]}])";
  for (const auto& [height, carrier] : {std::pair(0.0, std::string()), {1.1 * mm, on_body}}) {
    const Study study(fmt::format(R"(
gravity: 0
liquid: {{surface_tension: 0.01}}
domain: {{size: [2.5 mm, 2.5 mm, 10 mm], spacing: 0.25 mm, walls: {{slip: true}}, floor: {{contact_angle: 150}}}}
nozzles: [{{center: [0, 0, {0}], axis: [0, 0, 1], radius: 1 mm, discharge: {1}}}]
probes: [{{name: u, velocity: [0.2 mm, 0.2 mm, {2}]}}, {{name: jet, section: {{z: {2}}}}}]
time: {{end: 7 ms}}{3})",
                                  height, 0.25 * pi * square(mm), height + 2 * mm, carrier));
    EXPECT_NEAR(study.probes.back()[2] / (carrier.empty() ? 1.0 : 1.05), 1.0, 0.12) << height;
    EXPECT_NEAR(study.probes.back()[3] / (0.25 * pi * square(mm)), 1.0, 0.15) << height;
    if (!carrier.empty()) {
      EXPECT_NEAR(study.body_column("wetted_area") / (0.25 * pi * square(mm)), 1.0, 0.04);
    }
    EXPECT_LE(study.last("rejected_steps"), 1.0);  // at the sudden start
  }
}

TEST(Probes, MeasureSectionsAndTheNarrowestOfThem) {
  const Study study(R"(
gravity: 0
domain: {size: [4 mm, 4 mm, 4 mm], spacing: 0.2 mm}
initial: [{jet: {center: [2 mm, 2 mm], radius: 1.2 mm, wave: {amplitude: 0.3 mm, mode: 2}}}]
probes: [{name: foot, section: {z: 0}}, {name: waist, neck: {z: [0.3 mm, 3 mm]}}, {name: half, section: {x: 2 mm}},
         {name: air, section: {y: 0.1 mm}}]
time: {end: 0})");
  EXPECT_NEAR(study.probes[0][0] / (pi * square(1.5 * mm)), 1.0, 0.01);
  EXPECT_NEAR(study.probes[0][1] / (pi * square(0.9 * mm)), 1.0, 0.01);
  EXPECT_NEAR(study.probes[0][2] / (2.4 * 4 * square(mm)), 1.0, 0.005);
  EXPECT_EQ(study.probes[0][3], 0.0);
}

}  // namespace
}  // namespace meniscus
