#include "cellular/flood.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/id.hpp"

namespace meniscus {
namespace {

using ShallowWater = FloodTest;

// A small wave in a basin: eta = a cos(k x) cos(l y) cos(omega t), with omega^2 = g h (k^2 + l^2).
TEST_F(ShallowWater, AStandingWaveConvergesAtSecondOrder) {
  static constexpr double end = 0.3;
  const auto error = [&](int n) {
    const Flood flood = run(fmt::format(R"(cellular: {{rules: shallow_water}}
domain: {{size: [1, 1], spacing: {}}}
initial: [{{pool: {{level: 1, wave: {{amplitude: 1.0e-6, mode: [2, 1]}}}}}}]
time: {{end: {}}})",
                                        1.0 / n, end));
    double sum = 0.0;
    for (int k = 0; k < n * n; ++k) {
      const int j = k / n;
      const double shape = std::cos(2.0 * pi * (k % n + 0.5) / n) * std::cos(pi * (j + 0.5) / n);
      sum += std::abs(1e6 * (flood.at("depth", k % n, j) - 1.0) - shape * std::cos(pi * std::sqrt(5.0 * g) * end));
    }
    return sum / (n * n);
  };
  const double fine = error(64);
  EXPECT_LT(fine, 2e-3);
  EXPECT_GT(std::log2(error(32) / fine), 1.8);
}

// Ritter: h = (2 c - s / t)^2 / 9 g in the fan, at a distance s from the dam.
TEST_F(ShallowWater, ADamBreaksAsRitterFoundAlongBothAxes) {
  const std::string rest = "cellular: {rules: shallow_water}\ntime: {end: 6}\n";
  const Flood east =
      run(rest + "domain: {size: [100, 0.5], spacing: 0.25}\ninitial: [{box: {min: [0, 0], max: [50, 1, 1]}}]");
  const Flood south =
      run(rest + "domain: {size: [0.5, 100], spacing: 0.25}\ninitial: [{box: {min: [0, 50], max: [1, 100, 1]}}]");
  double error = 0.0;
  for (int i = 0; i < 400; ++i) {
    const double c = std::sqrt(g);
    const double exact = square(2.0 * c - std::clamp((0.25 * (i + 0.5) - 50.0) / 6.0, -c, 2.0 * c)) / (9.0 * g);
    error += std::abs(east.at("depth", i, 1) - exact) / 400.0;
    EXPECT_NEAR(south.at("depth", 0, 399 - i), east.at("depth", i, 1), 1e-12);
  }
  EXPECT_LT(error, 1.2e-3);
}

TEST_F(ShallowWater, EveryWallThrowsWaterBackAlike) {
  const std::string rest = "domain: {size: [12, 12], spacing: 1}\ntime: {end: 5}\n";
  const Flood one = run(rest + "initial: [{box: {min: [0, 0], max: [5, 4, 1]}}, {pool: {level: 0.1}}]");
  const Flood other = run(rest + "initial: [{box: {min: [7, 8], max: [12, 12, 1]}}, {pool: {level: 0.1}}]");
  for (int k = 0; k < 144; ++k) EXPECT_NEAR(one.fields.at("depth")[k], other.fields.at("depth")[143 - k], 1e-12);
}

// Thacker: in the bowl z = D r^2, a pool with a plane surface rocks without loss, at omega^2 = 2 g D.
TEST_F(ShallowWater, ATiltedPoolRocksInABowlWithLittleLoss) {
  const auto x = [](int i) { return 0.04 * (i + 0.5) - 1.6; };
  write_map("bowl.csv", 80, 80, [&](int i, int j) { return 0.1 * (square(x(i)) + square(x(j))); });
  write_map("water.csv", 80, 80, [&](int i, int) { return 0.1 * (1.0 + 0.6 * x(i) - 0.09); });
  const Flood flood = run(fmt::format(R"(cellular: {{rules: shallow_water}}
domain: {{size: [3.2, 3.2], origin: [-1.6, -1.6], spacing: 0.04, floor: {{heightmap: bowl.csv}}}}
initial: [{{surface: {{file: water.csv}}}}]
time: {{end: {}}})",
                                      2.0 * pi / std::sqrt(0.2 * g)));
  EXPECT_NEAR(flood.first("com_x"), 0.3, 1e-4);
  EXPECT_NEAR(flood.last("com_x") / 0.3, 1.0, 0.01);
}

class Slope : public FloodTest {
 protected:
  /// A sheet 1 mm deep, in cells that each fall by 58 mm.
  Flood sheet(double manning, double end) const {
    write_map("ground.csv", 300, 3, [&](int i, int) { return -0.1 * slope * i; });
    write_map("water.csv", 300, 3, [&](int i, int) { return 1e-3 - 0.1 * slope * i; });
    return run(fmt::format(R"(cellular: {{rules: shallow_water, manning: {}}}
domain: {{size: [30, 0.3], spacing: 0.1, floor: {{heightmap: ground.csv}}}}
initial: [{{surface: {{file: water.csv}}}}]
time: {{end: {}}})",
                           manning, end));
  }

  const double slope = std::tan(pi / 6.0);
};

TEST_F(Slope, AThinSheetSlidesDownThirtyDegreesWithTheFullPull) {
  const Flood flood = sheet(0.0, 1.5);
  EXPECT_NEAR(flood.velocity(0, 200, 1), g * slope * 1.5, 1e-9);
  EXPECT_NEAR(flood.at("depth", 200, 1), 1e-3, 1e-12);
  EXPECT_LT(flood.most("max_speed"), 1.1 * g * slope * 1.5);
  EXPECT_NEAR(flood.last("volume") / flood.first("volume"), 1.0, 1e-14);
}

TEST_F(Slope, AThinSheetOnRoughGroundTakesManningsSpeed) {
  EXPECT_NEAR(sheet(0.03, 5.0).velocity(0, 200, 1), std::pow(1e-3, 2.0 / 3.0) * std::sqrt(slope) / 0.03, 1e-9);
}

// Water that has fallen by H moves at sqrt(2 g H), and so must the film that it leaves, along an axis or obliquely.
TEST_F(ShallowWater, AFilmWithoutFrictionNeverOutrunsFreeFall) {
  for (const double across : {0.0, 0.5}) {
    const auto ground = [&](int i, int j) { return 0.8 * (59 - i) + across * (39 - j); };
    write_map("ground.csv", 60, 40, ground);
    write_map("water.csv", 60, 40, [&](int i, int j) { return ground(i, j) + 0.01; });
    const Flood flood = run(R"(domain: {size: [60, 40], spacing: 1, floor: {heightmap: ground.csv}}
initial: [{surface: {file: water.csv}}]
time: {end: 30})");
    EXPECT_NEAR(flood.most("max_speed") / std::sqrt(2.0 * g * ground(0, 0)), 1.0, 0.03) << across;
  }
}

/// Each cell has its own random height above a slope, and some are solid.
Pattern rubble(double slope) {
  return [=](int i, int j) {
    return hashed_id(i, j, 1) % 11 == 0 ? -9999.0 : slope * (40 - i) + 2.0 * unit_fraction(hashed_id(i, j));
  };
}

TEST_F(ShallowWater, ALakeAmongRubbleStaysStill) {
  write_map("ground.csv", 40, 30, rubble(0.0));
  const Flood flood = run(R"(cellular: {rules: shallow_water}
domain: {size: [40, 30], spacing: 1, floor: {heightmap: ground.csv}}
initial: [{pool: {level: 1.3}}]
time: {end: 200})");
  EXPECT_LT(flood.most("max_speed"), 1e-12);
}

TEST_F(ShallowWater, RipplesOverASawtoothBedDieAway) {
  write_map("ground.csv", 24, 24, [](int i, int) { return i % 2; });
  const Flood flood = run(R"(cellular: {rules: shallow_water}
domain: {size: [24, 24], spacing: 1, floor: {heightmap: ground.csv}}
initial: [{pool: {level: 3.5, wave: {amplitude: 0.001, mode: [3, 5]}}}]
time: {end: 600})");
  EXPECT_LT(flood.last("kinetic_energy"), 1e-6 * flood.most("kinetic_energy"));
}

// No water is faster than the tip of a dam break over the whole fall, 2 sqrt(g H).
TEST_F(ShallowWater, AFloodOverRubbleLosesEnergyAndComesToRest) {
  write_map("ground.csv", 40, 30, rubble(0.3));
  const Flood flood = run(R"(cellular: {rules: shallow_water}
domain: {size: [40, 30], spacing: 1, floor: {heightmap: ground.csv}}
initial: [{box: {min: [0, 5], max: [6, 25, 16]}}]
time: {end: 200})");
  EXPECT_LT(flood.most("max_speed"), 2.0 * std::sqrt(g * 16.0));
  EXPECT_NEAR(flood.last("volume") / flood.first("volume"), 1.0, 1e-13);
  EXPECT_EQ(std::ranges::min(flood.columns.at("min_depth")), 0.0);
  const Values& kinetic = flood.columns.at("kinetic_energy");
  for (std::size_t k = 1; k < kinetic.size(); ++k) {
    EXPECT_LT(kinetic[k] + flood.columns.at("potential_energy")[k], 1.002 * flood.first("potential_energy"));
  }
  EXPECT_LT(kinetic.back(), 1e-4 * flood.most("kinetic_energy"));
}

TEST_F(ShallowWater, AFixedStepThatIsTooLongIsCutOrRefused) {
  const std::string pool = R"(cellular: {rules: shallow_water}
domain: {size: [8, 8], spacing: 1}
initial: [{pool: {level: 1, wave: {amplitude: 0.1, mode: [1, 1]}}}]
)";
  EXPECT_LT(run(pool + "time: {end: 20, step: 1}").most("max_speed"), 0.4);
  EXPECT_PRED2(contains, message_of<RunError>([&] { run(pool + "time: {end: 200, step: 100}"); }), "time.step below");
}

}  // namespace
}  // namespace meniscus
