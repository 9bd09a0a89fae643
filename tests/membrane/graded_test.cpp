// Cells whose widths vary.

#include <numeric>

#include "support/study.hpp"

namespace meniscus {
namespace {

const std::string slipping = "walls: {slip: true}, floor: {slip: true}";

TEST(Graded, APoolStaysStillAndHasItsPressure) {
  const Study study(R"(
domain: {size: [20 mm, 9 mm, 8 mm], spacing: 2 mm, growth: 1.4, refine: [{x: [9 mm, 10 mm], y: [0, 1 mm], z: [4 mm, 5 mm], spacing: 0.2 mm}]}
initial: [{pool: {level: 4.57 mm}}]
probes: [{name: p, pressure: [3 mm, 2 mm, 1 mm]}]
time: {end: 5 ms})");
  EXPECT_LT(study.most("max_speed"), 1e-8);
  EXPECT_NEAR(study.probe.back() / (rho * g * 3.57 * mm), 1.0, 1e-6);
  EXPECT_NEAR(study.first("volume") / (20 * 9 * 4.57 * cube(mm)), 1.0, 1e-9);
}

// The grading is made smoother along with the cells, and the step is short enough to leave only their error.
TEST(Graded, AWaveHasItsFrequencyAtSecondOrder) {
  const double k = pi / (8 * mm);
  const double omega = std::sqrt((g * k + sigma * cube(k) / rho) * std::tanh(k * 4.1 * mm));
  const auto error = [&](double scale) {
    const Study study(fmt::format(R"(
liquid: {{viscosity: 0}}
domain: {{size: [8 mm, {0}, 5 mm], spacing: {0}, growth: {2}, {3}, refine: [{{x: [1 mm, 2 mm], y: [0, 1], z: [3.5 mm, 4 mm], spacing: {1}}}]}}
initial: [{{pool: {{level: 4.1 mm, wave: {{amplitude: 10 um, mode: [1, 0]}}}}}}]
time: {{end: {4}, step: {5}}})",
                                  scale * mm, 0.5 * scale * mm, std::pow(1.3, scale), slipping, 3.3 * pi / omega,
                                  0.02 / omega));
    return fitted_rate(study.time, study.columns.at("com_x")).imag() / omega - 1.0;
  };
  const double coarse = error(1.5);
  const double fine = error(0.75);
  EXPECT_LT(std::abs(fine), 0.008);
  EXPECT_GT(coarse / fine, 3.0);
}

TEST(Graded, SyrupLevelsThroughThinCellsAsLubricationTheorySays) {
  const double k = pi / (20 * mm);
  const double depth = 0.5 * mm;
  const double rate = cube(depth) * (rho * g * square(k) + sigma * square(square(k))) / (3.0 * 0.1);
  const Study study(fmt::format(R"(
liquid: {{viscosity: 0.1}}
domain: {{size: [20 mm, 2 mm, 1.5 mm], spacing: 1 mm, walls: {{slip: true}}, refine: [{{z: [0, 0.6 mm], spacing: 0.05 mm}}]}}
initial: [{{pool: {{level: 0.5 mm, wave: {{amplitude: 10 um, mode: [1, 0]}}}}}}]
time: {{end: {}, step: {}}})",
                                0.5 / rate, 0.025 / rate));
  EXPECT_NEAR(std::log((study.first("com_x") - 10 * mm) / (study.last("com_x") - 10 * mm)), 0.5, 0.015);
}

TEST(Graded, ASolveOnThinCellsTakesAtMostTwiceTheIterationsOfOneOnCubes) {
  const auto iterations = [](const std::string& refine) {
    const Study study(fmt::format(R"(
liquid: {{viscosity: 0}}
domain: {{size: [16 mm, 16 mm, 8 mm], spacing: 1 mm, {}, refine: [{}]}}
initial: [{{pool: {{level: 6.1 mm, wave: {{amplitude: 0.1 mm, mode: [1, 2]}}}}}}]
time: {{end: 4 ms, step: 1 ms}})",
                                  slipping, refine));
    return std::accumulate(study.columns.at("iterations").begin() + 1, study.columns.at("iterations").end(), 0.0);
  };
  const double on_cubes = iterations("");
  for (const char* refine : {"{z: [0, 3 mm], spacing: 50 um}", "{x: [7 mm, 9 mm], spacing: 50 um}",
                             "{x: [7.9 mm, 8.1 mm], y: [7.9 mm, 8.1 mm], z: [1 mm, 1.2 mm], spacing: 50 um}"}) {
    EXPECT_LE(iterations(refine), 2.0 * on_cubes) << refine;
  }
}

TEST(Graded, ADropFliesAcrossThemUnchanged) {
  const Study study(R"(
gravity: 0
liquid: {viscosity: 0.02}
domain: {size: [7 mm, 3 mm, 3 mm], spacing: 0.3 mm, growth: 1.3, refine: [{x: [3.4 mm, 3.6 mm], z: [1 mm, 1.1 mm], spacing: 0.12 mm}]}
initial: [{drop: {center: [1.5 mm, 1.5 mm, 1.5 mm], radius: 1 mm, velocity: [0.3, 0, 0]}}]
time: {end: 12 ms})");
  EXPECT_NEAR((study.last("com_x") - study.first("com_x")) / (3.6 * mm), 1.0, 0.003);
  EXPECT_NEAR((study.last("max_x") - study.last("min_x")) / (2 * mm), 1.0, 0.02);
  EXPECT_NEAR(study.last("kinetic_energy") / study.first("kinetic_energy"), 1.0, 0.01);
}

TEST(Graded, AThinWallKeepsTwoLevelsApart) {
  const Study study(R"(
liquid: {surface_tension: 0}
domain: {size: [10 mm, 3 mm, 6 mm], spacing: 1 mm, growth: 1.4, refine: [{x: [3 mm, 3.5 mm], z: [2 mm, 2.2 mm], spacing: 0.4 mm}]}
initial: [{box: {min: [-1 mm, -1 mm, -1 mm], max: [5 mm, 4 mm, 4.2 mm]}}, {box: {min: [5 mm, -1 mm, -1 mm], max: [11 mm, 4 mm, 2.3 mm]}}]
bodies: [{name: wall, shape: {box: {size: [0.4 mm, 6 mm, 9 mm]}}, position: [5 mm, 1.5 mm, 3 mm], lock: all}]
time: {end: 20 ms})");
  EXPECT_LT(study.most("max_speed"), 2e-3);
  EXPECT_NEAR(study.body.back().force.x() / (0.5 * rho * g * 3 * mm * (square(4.2 * mm) - square(2.3 * mm))), 1.0,
              0.02);
}

}  // namespace
}  // namespace meniscus
