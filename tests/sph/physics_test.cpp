#include "scenes.hpp"

namespace meniscus {
namespace {

using Physics = OnOneRank;

TEST_F(Physics, EachShapeStartsWithItsVolume) {
  const Study study = study_of(R"(
domain: {size: [0.2, 0.2, 0.3], spacing: 0.01}
initial: [{pool: {level: 0.083}}, {drop: {center: [0.1, 0.1, 0.2], radius: 0.05}}]
bodies: [{name: ball, shape: {sphere: {radius: 0.03}}, density: 1000, position: [0.1, 0.1, 0.04], lock: all}]
time: {end: 0})");
  const double volume = 0.2 * 0.2 * 0.083 + 4.0 / 3.0 * pi * (cube(0.05) - cube(0.03));
  EXPECT_NEAR(study.first("volume"), volume, 1e-3 * volume);
}

TEST_F(Physics, APoolRestsAtItsLevelWithHydrostaticPressure) {
  const Study study = study_of(R"(
liquid: {viscosity: 1}
domain: {size: [0.08, 0.08, 0.2], spacing: 0.01, origin: [1, 2, 3], walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 3.12}}]
probes: [{name: deep, pressure: [1.04, 2.04, 3.04]}, {name: top, height: [1, 2.04]}, {name: dry, pressure: [1.04, 2.04, 3.18]}]
time: {end: 0.8})");
  EXPECT_NEAR(late_mean(study.probe), rho * g * 0.08, 0.05 * rho * g * 0.08);
  EXPECT_NEAR(study.probes.back()[1], 3.12, 0.003);
  EXPECT_EQ(study.probes.back()[2], 0.0);
}

// Rayleigh: omega^2 = 8 sigma / (rho R^3). The drop is as tall as it is wide twice in a period.
TEST_F(Physics, ADropRingsAtRayleighsFrequencyWithoutDrifting) {
  const Study study = study_of(R"(
gravity: 0
domain: {size: [4 mm, 4 mm, 4 mm], spacing: 0.125 mm}
initial: [{drop: {center: [2 mm, 2 mm, 2 mm], radius: 1 mm, wave: {amplitude: 0.1 mm, mode: 2}}}]
time: {end: 12 ms})");
  const auto span = [&](const std::string& axis, std::size_t k) {
    return study.columns.at("max_" + axis)[k] - study.columns.at("min_" + axis)[k];
  };
  Series flattenings;
  bool was_tall = false;
  for (std::size_t k = 0; k < study.time.size(); ++k) {
    const double stretch = span("z", k) - 0.5 * (span("x", k) + span("y", k));
    if (was_tall && stretch < 0.0) flattenings.push_back(study.time[k]);
    was_tall = stretch > (was_tall ? 0.0 : 0.05 * mm);
  }
  const double period = 2.0 * pi / std::sqrt(8.0 * sigma / (rho * cube(mm)));
  EXPECT_NEAR(flattenings.at(1) - flattenings.at(0), period, 0.06 * period);
  EXPECT_NEAR(study.last("com_x"), study.first("com_x"), 1e-5 * mm);
}

// The surface is three spacings thick, which makes the error first order.
TEST_F(Physics, ADropNearsLaplacesPressureAfterItsTensionChanges) {
  const auto error = [](int particles) {
    const Study study = study_of(fmt::format(R"(
gravity: 0
liquid: {{viscosity: 0.004, surface_tension: {{at: [0, 1 ms], value: [0.04, 0.06]}}}}
domain: {{size: [4 mm, 4 mm, 4 mm], spacing: {}}}
initial: [{{drop: {{center: [2 mm, 2 mm, 2 mm], radius: 1 mm}}}}]
probes: [{{name: centre, pressure: [2 mm, 2 mm, 2 mm]}}]
time: {{end: 6 ms}})",
                                             mm / particles));
    return std::abs(late_mean(study.probe) / (2.0 * 0.06 / mm) - 1.0);
  };
  const double fine = error(12);
  EXPECT_LT(fine, 0.15);
  EXPECT_LT(fine, 0.7 * error(6));
}

// A weightless cap of height h has the volume pi h^3 (3 / (1 - cos theta) - 1) / 3.
TEST_F(Physics, ADropTakesTheAngleThatTheFloorComesToHave) {
  for (const double angle : {60.0, 130.0}) {
    const Study study = study_of(fmt::format(R"(
gravity: 0
liquid: {{viscosity: 0.03}}
domain: {{size: [5 mm, 5 mm, 3 mm], spacing: 0.125 mm, floor: {{contact_angle: {{at: [0, 5 ms], value: [90, {}]}}, slip: true}}}}
initial: [{{drop: {{center: [2.5 mm, 2.5 mm, 0], radius: 1 mm}}}}]
time: {{end: 25 ms}})",
                                             angle));
    const double height =
        std::cbrt(3.0 * study.last("volume") / pi / (3.0 / (1.0 - std::cos(angle * pi / 180.0)) - 1.0));
    EXPECT_NEAR(study.last("max_z"), height, 0.08 * height) << angle;
  }
}

double falling_speed_in_a_duct(double viscosity, const char* slip, double end) {
  const Study study = study_of(fmt::format(R"(
liquid: {{viscosity: {}, surface_tension: 0}}
domain: {{size: [8 mm, 8 mm, 60 mm], spacing: 1 mm, walls: {{slip: {}}}}}
initial: [{{box: {{min: [0, 0, 25 mm], max: [8 mm, 8 mm, 55 mm]}}}}]
time: {{end: {}}})",
                                           viscosity, slip, end));
  const Series& z = study.columns.at("com_z");
  return (z.end()[-2] - z.back()) / (study.time.back() - study.time.end()[-2]);
}

// The mean speed in a square duct of side a is 0.03514 g a^2 / nu. The two liquids take explicit and implicit steps.
TEST_F(Physics, ASlugSinksThroughADuctAtPoiseuillesSpeedUnlessItSlips) {
  for (const double viscosity : {0.1, 10.0}) {
    const double speed = 0.03514 * g * square(8.0 * mm) * rho / viscosity;
    EXPECT_NEAR(falling_speed_in_a_duct(viscosity, "false", 0.1), speed, 0.15 * speed) << viscosity;
  }
  EXPECT_NEAR(falling_speed_in_a_duct(10.0, "true", 0.02), g * 0.02, 0.01 * g * 0.02);
}

TEST_F(Physics, ARaftFloatsAtItsDraughtHoweverLight) {
  for (const double density : {30.0, 600.0}) {
    const Study study = study_of(fmt::format(R"(
liquid: {{viscosity: 2, surface_tension: 0}}
domain: {{size: [0.16, 0.16, 0.2], spacing: 0.01, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 0.07}}}}]
bodies: [{{name: raft, shape: {{box: {{size: [0.08, 0.08, 0.04]}}}}, density: {}, position: [0.08, 0.08, 0.09]}}]
time: {{end: 1}})",
                                             density));
    const double draught = 0.04 * density / rho;
    const double level = 0.07 + draught * square(0.08 / 0.16);
    const double weight = density * 0.08 * 0.08 * 0.04 * g;
    EXPECT_NEAR(late_mean(of_body(study, [](const BodyReport& b) { return b.position.z(); })), level - draught + 0.02,
                0.003);
    EXPECT_NEAR(late_mean(of_body(study, [](const BodyReport& b) { return b.force.z(); })), weight, 0.03 * weight);
  }
}

TEST_F(Physics, ADropAndAPushedBodyKeepTheirMomentum) {
  for (const double viscosity : {1e-3, 1.0}) {
    const Study study = study_of(fmt::format(R"(
gravity: 0
liquid: {{viscosity: {}}}
domain: {{size: [8 mm, 6 mm, 6 mm], spacing: 0.2 mm}}
initial: [{{drop: {{center: [3 mm, 3 mm, 3 mm], radius: 1 mm}}}}]
bodies: [{{name: ball, shape: {{sphere: {{radius: 0.6 mm}}}}, mass: 2e-6, position: [3.5 mm, 3.4 mm, 3 mm], force: [2e-4, 0, 0], contact_angle: 40}}]
time: {{end: 5 ms}})",
                                             viscosity));
    const Series& x = study.columns.at("com_x");
    const double speed = (x.back() - x.end()[-2]) / (study.time.back() - study.time.end()[-2]);
    EXPECT_NEAR(rho * study.last("volume") * speed + 2e-6 * study.body.back().velocity.x(), 2e-4 * 5e-3, 2e-9);
    EXPECT_GT(speed, 0.1);
  }
}

TEST_F(Physics, EachOfTwoDropsKeepsItsOwnMomentum) {
  Simulation simulation(sph_case(R"(
gravity: 0
domain: {size: [8 mm, 4 mm, 4 mm], spacing: 0.125 mm}
initial: [{drop: {center: [2 mm, 2 mm, 2 mm], radius: 1 mm, wave: {amplitude: 0.15 mm, mode: 3}}},
          {drop: {center: [6 mm, 2 mm, 2 mm], radius: 0.9 mm, velocity: [0, 0.05, 0], wave: {amplitude: 0.1 mm, mode: 2}}}]
time: {end: 4 ms})"),
                        Communicator::world());
  simulation.start();
  finish(simulation);
  Snapshot last(simulation, Communicator::world());
  std::array<Vec3, 2> sums = {Vec3::Zero(), Vec3::Zero()};
  std::array<int, 2> counts = {};
  for (int row = 0; row < last.rows(); ++row) {
    const int drop = last.position(row).x() < 32.0 ? 0 : 1;
    sums[drop] += last.velocity(row);
    ++counts[drop];
  }
  EXPECT_LT((sums[0] / counts[0]).norm(), 1e-6);
  EXPECT_LT((sums[1] / counts[1] - Vec3(0.0, 0.05, 0.0)).norm(), 1e-6);
}

TEST_F(Physics, ABlockSlidesOnlyWhenItsForceBeatsFriction) {
  for (const double force : {2.0, 5.0}) {
    const Study study = study_of(fmt::format(R"(
domain: {{size: [0.4, 0.1, 0.1], spacing: 0.01}}
bodies: [{{name: block, shape: {{box: {{size: [0.06, 0.06, 0.02]}}}}, mass: 1, friction: 0.3, position: [0.1, 0.05, 0.01], force: [{}, 0, 0]}}]
time: {{end: 0.2}})",
                                             force));
    EXPECT_NEAR(study.body.back().velocity.x(), 0.2 * std::max(force - 0.3 * g, 0.0), 1e-3);
  }
}

TEST_F(Physics, ATapGivesItsWholeImpulseWheneverItComes) {
  for (const double start : {51.3e-3, 52.7e-3}) {
    const Study study = study_of(fmt::format(R"(
gravity: 0
domain: {{size: [0.4, 0.2, 0.2], spacing: 0.02}}
bodies: [{{name: ball, shape: {{sphere: {{radius: 0.05}}}}, mass: 1, position: [0.1, 0.1, 0.1],
          force: {{at: [{}, {}, {}], value: [[0, 0, 0], [1000, 0, 0], [0, 0, 0]]}}}}]
time: {{end: 0.1, step: 0.01}})",
                                             start, start + 1e-4, start + 2e-4));
    EXPECT_NEAR(study.body.back().velocity.x(), 0.1, 1e-9);
  }
}

TEST_F(Physics, ATumblingBodyKeepsItsEnergyAndAngularMomentum) {
  for (const Vec3& size : {Vec3(0.2, 0.1, 0.06), Vec3(0.2, 0.02, 0.01)}) {
    const Study study = study_of(fmt::format(R"(
gravity: 0
domain: {{size: [0.4, 0.4, 0.4], spacing: 0.02}}
bodies: [{{name: brick, shape: {{box: {{size: [{}, {}, {}]}}}}, density: 600, position: [0.2, 0.2, 0.2], angular_velocity: [2, 20, 2]}}]
time: {{end: 2}})",
                                             size.x(), size.y(), size.z()));
    const Vec3 moments = size.squaredNorm() - size.array().square();
    const auto momentum = [&](const BodyReport& body) -> Vec3 {
      return body.rotation * moments.cwiseProduct(body.rotation.conjugate() * body.angular_velocity);
    };
    const BodyReport& first = study.body.front();
    for (const BodyReport& body : study.body) {
      EXPECT_NEAR(momentum(body).dot(body.angular_velocity) / momentum(first).dot(first.angular_velocity), 1.0, 1e-6);
      EXPECT_LT((momentum(body) - momentum(first)).norm(), 1e-9 * momentum(first).norm());
    }
    // It spins about its middle axis, which is unstable, so that axis turns right over.
    const auto along = [](const BodyReport& body) { return (body.rotation * Vec3::UnitY()).y(); };
    EXPECT_LT(std::ranges::min(of_body(study, along)), -0.9);
  }
}

TEST_F(Physics, ProbesReadAlikeOnEveryFaceOfABody) {
  const Study study = study_of(R"(
liquid: {viscosity: 1, surface_tension: 0}
domain: {size: [0.16, 0.16, 0.16], spacing: 0.01, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 0.12}}]
bodies: [{name: pier, shape: {box: {size: [0.06, 0.06, 0.3]}}, position: [0.08, 0.08, 0.08], lock: all}]
probes: [{name: a, pressure: [0.05, 0.08, 0.04]}, {name: b, pressure: [0.11, 0.08, 0.04]}, {name: c, pressure: [0.08, 0.05, 0.04]},
         {name: d, pressure: [0.08, 0.11, 0.04]}, {name: e, height: [0.05, 0.08]}, {name: f, height: [0.11, 0.08]},
         {name: g, height: [0.08, 0.05]}, {name: h, height: [0.08, 0.11]}]
time: {end: 0.6})");
  const auto pressure_on = [&](std::size_t face) {
    Series pressures;
    for (const Series& row : study.probes) pressures.push_back(row[face]);
    return late_mean(pressures);
  };
  EXPECT_GT(pressure_on(0), 0.95 * rho * g * 0.08);
  for (std::size_t face = 0; face < 4; ++face) {
    EXPECT_NEAR(pressure_on(face) / pressure_on(0), 1.0, 0.03) << face;
    EXPECT_NEAR(study.probes.back()[4 + face], 0.12, 0.005) << face;
  }
}

TEST_F(Physics, AProbeDoesNotReadThroughAThinWall) {
  const Study study = study_of(R"(
liquid: {viscosity: 1, surface_tension: 0}
domain: {size: [0.12, 0.06, 0.12], spacing: 0.01}
initial: [{box: {min: [0, 0, 0], max: [0.06, 0.06, 0.1]}}]
bodies: [{name: dam, shape: {box: {size: [0.008, 0.2, 0.3]}}, position: [0.064, 0.03, 0.06], lock: all}]
probes: [{name: wet, pressure: [0.06, 0.03, 0.04]}, {name: dry, pressure: [0.068, 0.03, 0.04]}, {name: level, height: [0.068, 0.03]}]
time: {end: 0.2})");
  EXPECT_GT(late_mean(study.probe), 0.5 * rho * g * 0.06);
  EXPECT_EQ(study.probes.back()[1], 0.0);
  EXPECT_EQ(study.probes.back()[2], 0.0);
}

// A ball of radius R that spins in a thick liquid feels the torque 8 pi mu R^3 omega.
TEST_F(Physics, ASpinningBallFeelsStokessTorque) {
  const Study study = study_of(R"(
gravity: 0
liquid: {viscosity: 1, surface_tension: 0}
domain: {size: [20 mm, 20 mm, 22 mm], spacing: 1 mm}
initial: [{pool: {level: 21 mm}}]
bodies: [{name: ball, shape: {sphere: {radius: 4 mm}}, density: 1000, position: [10 mm, 10 mm, 10 mm], angular_velocity: [0, 0, 1], lock: all}]
time: {end: 0.1, step: 0.005})");
  const double torque = 8.0 * pi * cube(4.0 * mm);
  EXPECT_NEAR(-study.body.back().torque.z(), torque, 0.25 * torque);
}

}  // namespace
}  // namespace meniscus
