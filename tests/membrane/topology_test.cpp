#include <fmt/ranges.h>

#include "support/study.hpp"

namespace meniscus {
namespace {

constexpr double ball_volume(double radius) { return 4.0 / 3.0 * pi * cube(radius); }

double least(const Series& series) { return *std::min_element(series.begin(), series.end()); }

TEST(Merging, DropsKeepTheirMomentumAndBecomeOneSphere) {
  const Study study(
      "liquid: {viscosity: 0.05}\ngravity: 0\ndomain: {size: [7 mm, 4 mm, 4 mm], spacing: 0.2 mm}\ninitial:\n"
      "- drop: {center: [2 mm, 2 mm, 2 mm], radius: 1 mm, velocity: [0.1, 0, 0]}\n"
      "- drop: {center: [4 mm, 2.2 mm, 2 mm], radius: 0.7 mm}\ntime: {end: 20 ms}");
  const double cubes = 1.0 + cube(0.7);
  EXPECT_EQ(study.first("pieces"), 2);
  EXPECT_EQ(study.last("pieces"), 1);
  EXPECT_NEAR((study.last("com_x") - study.first("com_x")) / (0.1 / cubes * 0.02), 1.0, 0.02);
  EXPECT_LT(std::abs(study.last("by_steering")) / study.first("kinetic_energy"), 0.4);
  EXPECT_NEAR(study.last("com_y"), study.first("com_y"), 0.02 * mm);
  EXPECT_NEAR(study.last("surface_area") / (4.0 * pi * square(std::cbrt(cubes) * mm)), 1.0, 0.01);
  EXPECT_LT(study.volume_drift(), 1e-9);
  EXPECT_LT(study.volume_correction(), 0.02);
}

// A floor with slip pushes only upward.
TEST(Merging, ADropThatLandsAtASlantKeepsItsSpeedAlongTheFloor) {
  const Study study(
      "domain: {size: [8 mm, 5 mm, 4 mm], spacing: 0.25 mm, floor: {contact_angle: 130, slip: true}}\n"
      "initial: [{drop: {center: [2 mm, 2.5 mm, 1.3 mm], radius: 1 mm, velocity: [0.3, 0, -0.4]}}]\ntime: {end: 8 ms}");
  EXPECT_GT(study.most("wetted_area"), pi * square(mm));
  EXPECT_NEAR((study.last("com_x") - study.first("com_x")) / (0.3 * 0.008), 1.0, 0.01);
  EXPECT_LT(std::abs(study.last("by_steering")) / study.first("kinetic_energy"), 0.03);
}

// The thread is a quarter of a jet, in the corner of two planes of symmetry.
TEST(Parting, AThreadBreaksIntoDropsAndGainsNoEnergy) {
  const Study study(
      "gravity: 0\ndomain: {size: [1.25 mm, 1.25 mm, 4.5 mm], spacing: 0.125 mm,\n"
      "  walls: {slip: true}, floor: {slip: true}}\n"
      "initial: [{jet: {center: [0, 0], radius: 0.5 mm, wave: {amplitude: 0.15 mm, mode: 2}}}]\ntime: {end: 7 ms}");
  EXPECT_GE(study.most("pieces"), 2);
  EXPECT_LT(study.volume_drift(), 1e-9);
  EXPECT_LT(study.volume_correction(), 0.03);
  for (std::size_t step = 0; step < study.time.size(); ++step) {
    const double energy = study.columns.at("kinetic_energy")[step] + sigma * study.columns.at("surface_area")[step];
    EXPECT_LT(energy / (sigma * study.first("surface_area")), 1.002) << step;
  }
}

const std::string shallow_pool =
    "domain: {size: [6 mm, 3 mm, 5 mm], spacing: 0.5 mm, walls: {slip: true}, floor: {slip: true}}\n"
    "initial:\n- pool: {level: 2.1 mm}\n";

TEST(Droplets, FlyOnAParabolaAndRejoinThePool) {
  const Study study(shallow_pool +
                    "- drop: {center: [1 mm, 1.4 mm, 4 mm], radius: 0.1 mm, velocity: [0.2, 0, 0.05]}\n"
                    "time: {end: 30 ms}");
  EXPECT_NEAR(study.first("volume"), 6.0 * 3.0 * 2.1 * cube(mm) + ball_volume(0.1 * mm), 1e-3 * ball_volume(0.1 * mm));
  for (std::size_t step = 0; step < study.time.size(); ++step) {
    const double t = study.time[step];
    const double height = 4.0 * mm + 0.05 * t - 0.5 * g * t * t;
    if (height < 2.0 * mm) {
      EXPECT_EQ(study.columns.at("pieces")[step], 1);
    }
    if (height < 2.3 * mm) continue;
    EXPECT_EQ(study.columns.at("pieces")[step], 2);
    EXPECT_NEAR(study.columns.at("max_z")[step] - study.first("max_z"), height - 4.0 * mm, 1e-12);
  }
  EXPECT_EQ(study.last("pieces"), 1);
  EXPECT_LT(study.volume_drift(), 1e-11);
  EXPECT_LT(study.volume_correction(), 1e-7);
}

TEST(Droplets, ThatMeetGoOnAsOne) {
  const Study study("gravity: 0\n" + shallow_pool +
                    "- drop: {center: [1 mm, 1.4 mm, 4 mm], radius: 0.2 mm, velocity: [0.18, 0, 0]}\n"
                    "- drop: {center: [2.9 mm, 1.4 mm, 4 mm], radius: 0.1 mm}\ntime: {end: 15 ms}");
  EXPECT_EQ(study.first("pieces"), 3);
  EXPECT_EQ(study.last("pieces"), 2);
  EXPECT_NEAR(study.last("max_speed"), 0.18 * 8.0 / 9.0, 1e-12);
  EXPECT_NEAR(study.last("kinetic_energy") / study.first("kinetic_energy"), 8.0 / 9.0, 1e-6);
}

// The ball hangs on a long arm from a pivot that is outside the tank.
TEST(Dipping, ABallGoesInAndOutTenTimesAndLeavesTheVolume) {
  const Study study(
      "liquid: {viscosity: 0.005}\ndomain: {size: [8 mm, 8 mm, 14.4 mm], spacing: 0.8 mm}\n"
      "initial: [{pool: {level: 6.1 mm}}]\nbodies:\n"
      "- {name: post, shape: {sphere: {radius: 0.5 mm}}, position: [1 mm, 1 mm, 13 mm], lock: all}\n"
      "- {name: ball, shape: {sphere: {radius: 1.6 mm}}, density: 1000, contact_angle: 110, position: [4 mm, 4 mm, 11 "
      "mm],\n"
      "   attach: {to: post, anchor: [-96 mm, 4 mm, 7 mm], axis: [0, 1, 0],\n"
      "            angle: {at: [0, 30 ms, 60 ms], value: [0, 0.08 rad, 0], repeat: true}}}\ntime: {end: 0.6 s}");
  for (int dip = 0; dip < 10; ++dip) {
    Series wetted;
    for (std::size_t step = 0; step < study.time.size(); ++step) {
      if (std::floor(study.time[step] / 0.06) == dip) wetted.push_back(study.columns.at("wetted_area")[step]);
    }
    const double ball = 4.0 * pi * square(1.6 * mm);
    EXPECT_GT(*std::max_element(wetted.begin(), wetted.end()) - least(wetted), 0.8 * ball) << dip;
  }
  EXPECT_LT(study.volume_drift(), 1e-6);
  EXPECT_LT(study.volume_correction(), 0.25);
}

// With no tension to round them, the lines that run in over the top meet at cusps.
TEST(Dipping, TheTopOfABlockIsWettedOnlyOnce) {
  for (const double speed : {0.035, 0.07, 0.08}) {
    const Study study(fmt::format(
        "liquid: {{surface_tension: 0}}\n"
        "domain: {{size: [14 mm, 14 mm, 22 mm], spacing: 1 mm, walls: {{slip: true}}}}\n"
        "initial: [{{pool: {{level: 11.1 mm}}}}]\ntime: {{end: {}}}\n"
        "bodies: [{{name: block, shape: {{box: {{size: [5.9 mm, 4.4 mm, 2.9 mm]}}}}, lock: all, contact_angle: 90,\n"
        "          position: [7.03 mm, 7 mm, 13 mm], velocity: [0, 0, {}]}}]",
        7.5 * mm / speed, -speed));
    EXPECT_NEAR(study.body_column("wetted_area") / (2.0 * (5.9 * 4.4 + (5.9 + 4.4) * 2.9) * mm * mm), 0.995, 0.01)
        << speed;
  }
}

TEST(Dipping, TheWetMeshOnACupStaysOutsideItsWall) {
  const Study study(R"(
liquid: {surface_tension: 0}
domain: {size: [40 mm, 40 mm, 100 mm], spacing: 2 mm, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 60 mm}}]
bodies:
  - name: cup
    shape: {lathe: {profile: [[0, 20 mm], [10 mm, 20 mm], [10 mm, 0], [12 mm, 0], [12 mm, 22 mm], [0, 22 mm]]}}
    lock: all
    position: [20 mm, 20 mm, 74.5 mm]
    velocity: {at: [0, 0.1], value: [[0, 0, 0], [0, 0, -0.1]]}
time: {end: 0.15}
)");
  const double rim = study.body.back().position.z() - 12.71 * mm;
  const double wall = 2.0 * pi * 12 * mm * (study.last("max_z") - rim);
  EXPECT_LT(study.body_column("wetted_area"), 1.1 * (pi * (144 - 100) * mm * mm + wall));
}

TEST(Dipping, ASheetWithNoTensionComesOffTheRimOfATube) {
  const Study study(R"(
liquid: {surface_tension: 0}
domain: {size: [30 mm, 30 mm, 48 mm], spacing: 2 mm}
initial: [{pool: {level: 20.2 mm}}]
bodies:
  - {name: tube, shape: {tube: {inner_radius: 4.7 mm, outer_radius: 5.9 mm, length: 6.2 mm}}, lock: all,
     position: [15 mm, 14.8 mm, 15 mm], velocity: [0, 0, 0.125]}
time: {end: 0.12}
)");
  EXPECT_LT(study.last("max_z"), study.body.back().position.z());
  EXPECT_LT(study.volume_drift(), 1e-6);
}

/// A dam of 8 cells breaks against a block.
Study dam_against_block(double cell, double tension, const Vec3& size, double height) {
  return Study(
      fmt::format("liquid: {{surface_tension: {}}}\ndomain: {{size: [{}], spacing: {}}}\n"
                  "initial: [{{box: {{min: [0, 0, 0], max: [{}]}}}}]\ntime: {{end: {}}}\n"
                  "bodies: [{{name: block, shape: {{box: {{size: [{}]}}}}, lock: all, position: [{}]}}]",
                  tension, fmt::join(Vec3(cell * Vec3(26, 11, 16)), ", "), cell,
                  fmt::join(Vec3(cell * Vec3(7.1, 11, 8.1)), ", "), 6.0 * std::sqrt(cell / g),
                  fmt::join(Vec3(cell * size), ", "), fmt::join(Vec3(cell * Vec3(15, 5.5, height)), ", ")));
}

TEST(Splashing, OneCautiousStepDoesNotCallForTheNext) {
  const Study study = dam_against_block(4 * mm, sigma, {4.9, 3.67, 3.48}, 1.74);
  EXPECT_LT(study.last("rejected_steps"), 0.2 * static_cast<double>(study.time.size()));
}

TEST(Splashing, ALineWithNoTensionRunsUpABlock) {
  const Study study = dam_against_block(2 * mm, 0.0, {5.92, 4.44, 4.84}, 1.45);
  EXPECT_GT(study.body.back().force.x(), 0.0);
  EXPECT_LT(study.volume_drift(), 1e-9);
}

}  // namespace
}  // namespace meniscus
