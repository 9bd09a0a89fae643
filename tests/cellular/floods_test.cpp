// Water that comes and goes: at the sides, from the sky, into the soil, and by sources and pumps.

#include <utility>

#include "cellular/flood.hpp"
#include "meniscus/app/run.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/vector_instructions.hpp"

namespace meniscus {
namespace {

void expect_books_to_balance(const Flood& flood) {
  const double added = flood.last("volume_added") - flood.first("volume_added");
  EXPECT_NEAR(flood.last("volume") - flood.first("volume"), added - flood.last("volume_removed"),
              1e-13 * (added + flood.first("volume")));
}

using Sides = FloodTest;

// Manning: h = (n q / sqrt(S))^(3/5). The river runs each of the four ways.
TEST_F(Sides, ARiverComesAndLeavesAtItsNormalDepth) {
  for (const SolidId inlet : std::span(tank_sides).first(4)) {
    const bool is_along_x = inlet.axis() == 0;
    const double downstream = inlet.is_upper() ? -1.0 : 1.0;
    write_map("ground.csv", is_along_x ? 30 : 4, is_along_x ? 4 : 30,
              [&](int i, int j) { return 100.0 - 0.04 * downstream * (is_along_x ? i : j); });
    const Flood flood =
        run(fmt::format(R"(cellular: {{manning: 0.03}}
domain:
  size: {}
  spacing: 20
  floor: {{heightmap: ground.csv}}
  sides: {{{}: {{kind: inflow, discharge: 160}}, {}: {{kind: open}}}}
probes: [{{name: u, velocity: [41, 33]}}, {{name: bridge, discharge: {}}}]
time: {{end: 6000}})",
                        is_along_x ? "[600, 80]" : "[80, 600]", side_names[inlet.number()],
                        side_names[inlet.number() ^ 1], is_along_x ? "[[600, 0], [410, 80]]" : "[[80, 300], [0, 0]]"));
    const double normal = std::pow(0.03 * 2.0 / std::sqrt(0.002), 0.6);
    for (const double h : flood.fields.at("depth")) EXPECT_NEAR(h / normal, 1.0, 1e-3) << side_names[inlet.number()];
    EXPECT_NEAR(flood.probes[inlet.axis()] * normal, 2.0 * downstream, 2e-3);
    EXPECT_NEAR(flood.probes[2], 160.0 * downstream, 1e-5);
    EXPECT_NEAR(flood.last("volume_added"), 160.0 * 6000.0, 1e-7);
    expect_books_to_balance(flood);
  }
}

TEST_F(Sides, AnInflowKeepsToTheBottomOfItsValley) {
  write_map("ground.csv", 20, 21, [](int i, int j) { return 0.5 * std::abs(j - 10) - 0.01 * i; });
  const Flood flood = run(R"(cellular: {manning: 0.03}
domain: {size: [20, 21], spacing: 1, floor: {heightmap: ground.csv}, sides: {x_min: {kind: inflow, discharge: 2}, x_max: {kind: open}}}
time: {end: 60})");
  EXPECT_EQ(flood.at("greatest_depth", 0, 14), 0.0);
  EXPECT_NEAR(flood.last("volume_added"), 120.0, 1e-11);
  expect_books_to_balance(flood);
}

// In a basin of length L that is short beside the wave, the level at the closed end is that of the sea over cos(k L).
TEST_F(Sides, ATideFillsAndEmptiesABasin) {
  const Flood flood = run(R"(domain:
  {size: [200, 10], origin: [0, 0, -10], spacing: 5, sides: {x_min: {kind: level, level: {amplitude: 0.01, frequency: 0.002, ramp: 1500}}}}
initial: [{pool: {level: 0}}]
probes: [{name: end, height: [200, 5]}]
time: {end: 2125})");
  EXPECT_NEAR(flood.probes[0] / 0.01, 1.0 / std::cos(2.0 * pi * 0.002 * 200.0 / std::sqrt(10.0 * g)), 2e-3);
  EXPECT_GT(flood.last("volume_removed"), 80.0);
  expect_books_to_balance(flood);
}

TEST_F(Sides, WavesLeaveByAnOpenSide) {
  const Flood flood = run(R"(domain: {size: [100, 1], spacing: 1, sides: {x_min: {kind: open}, x_max: {kind: open}}}
initial: [{pool: {level: 1, wave: {amplitude: 0.01, mode: [2, 0]}}}]
time: {end: 40})");
  for (const double h : flood.fields.at("depth")) EXPECT_NEAR(h, 1.0, 1e-4);
}

TEST_F(Sides, ALakeOverRoughGroundStaysStillBetweenItsLevelAndAnOpenSide) {
  write_map("ground.csv", 20, 16, [](int i, int j) { return std::sin(1.3 * i + j) + std::cos(0.9 * j - 0.2 * i); });
  const Flood flood = run(R"(domain:
  size: [20, 16]
  spacing: 1
  floor: {heightmap: ground.csv}
  sides:
    x_min: [{kind: level, level: 0.7, along: [0, 8.5]}, {kind: open, along: [8.5, 16]}]
    x_max: {kind: open}
    y_min: {kind: level, level: 0.7}
    y_max: {kind: inflow, discharge: 0}
initial: [{pool: {level: 0.7}}]
time: {end: 100})");
  EXPECT_LT(flood.most("max_speed"), 1e-11);
}

using Ground = FloodTest;

// Green and Ampt: under water K t = F - S ln(1 + F / S). The two halves have their own soils, and a wall between them.
TEST_F(Ground, SoilTakesWaterByGreenAndAmptsLaw) {
  write_text(scratch / "ground.csv", "0,-9999,0\n");
  write_text(scratch / "soil.csv", "4,nan,40\n");
  const Flood flood = run(
      R"(cellular: {rain: 36 mm/h, infiltration: {conductivity: {file: soil.csv, unit: mm/h}, suction: 0.1, deficit: 0.3}}
domain: {size: [300, 100], spacing: 100, floor: {heightmap: ground.csv}}
initial: [{pool: {level: 0.2}}]
time: {end: 1 h})");
  for (const auto& [i, rate] : {std::pair(0, 0.004), {2, 0.04}}) {
    const double soaked = flood.at("soaked", i, 0);
    EXPECT_NEAR((soaked - 0.03 * std::log(1.0 + soaked / 0.03)) / rate, 1.0, 5e-4);
    EXPECT_NEAR(flood.at("depth", i, 0), 0.236 - soaked, 1e-14);
  }
  EXPECT_NEAR(flood.last("volume_added"), 720.0, 1e-9);
  expect_books_to_balance(flood);
}

// All the rain that falls above a line on a slope comes to cross it, at Manning's depth for its own roughness.
TEST_F(Ground, RainRunsOffEachRoughnessAtItsOwnDepth) {
  write_map("ground.csv", 100, 3, [](int i, int j) { return j == 1 ? -9999.0 : -0.05 * i; });
  write_text(scratch / "roughness.csv", "0.1\n0.1\n0.02\n");
  const Flood flood = run(R"(cellular: {rain: 72 mm/h, manning: {file: roughness.csv}}
domain: {size: [100, 3], spacing: 1, floor: {heightmap: ground.csv}, sides: {x_max: {kind: open}}}
probes: [{name: runoff, discharge: [[80, 0], [80, 3]]}]
time: {end: 2000})");
  EXPECT_NEAR(flood.probes[0], 2.0 * 80.0 * 2e-5, 1e-6);
  for (const auto& [j, n] : {std::pair(0, 0.02), {2, 0.1}}) {
    EXPECT_NEAR(flood.at("depth", 80, j) / std::pow(n * 80.5 * 2e-5 / std::sqrt(0.05), 0.6), 1.0, 0.01);
  }
}

// A straight canal three cells wide, between banks that are high or solid, runs at Manning's depth of 1 m.
TEST_F(Ground, ACanalIgnoresTheAxes) {
  for (const auto& [degrees, is_solid] :
       {std::pair(8.0, false), {20.0, false}, {20.0, true}, {33.0, false}, {45.0, true}}) {
    const double c = std::cos(degrees * pi / 180.0);
    const double s = std::sin(degrees * pi / 180.0);
    write_map("ground.csv", 70, 80, [&, solid = is_solid](int i, int j) {
      const double floor = 10.0 - 0.02 * (c * i + s * j);
      return std::abs(c * (j - 3.2) - s * i) < 1.5 ? floor : solid ? -9999.0 : floor + 3.0;
    });
    const Flood flood = run(R"(cellular: {manning: 0.04}
domain: {size: [350, 400], spacing: 5, floor: {heightmap: ground.csv}, sides: {x_min: {kind: inflow, discharge: 23.717}, x_max: {kind: open}}}
time: {end: 1000})");
    double sum = 0.0;
    for (int i = 15; i < 45; ++i) sum += flood.at("depth", i, static_cast<int>(std::lround(3.2 + s / c * i)));
    EXPECT_NEAR(sum / 30.0, 1.0, 0.08) << degrees;
  }
}

// The banks are drowned, so that their faces carry waves at the longest step.
TEST_F(Ground, WavesOverBanksDieAway) {
  write_map("ground.csv", 40, 40, [](int i, int j) {
    return std::hypot(i - 19.3, j - 20.6) < 15.0 ? 0.0 : std::abs(j - 0.2 * i - 2.0) < 1.0 ? -9999.0 : 0.2;
  });
  const Flood flood = run(R"(domain: {size: [40, 40], spacing: 1, floor: {heightmap: ground.csv}}
initial: [{pool: {level: 4, wave: {amplitude: 0.001, mode: [9, 13]}}}]
time: {end: 400})");
  const Values& energy = flood.columns.at("kinetic_energy");
  EXPECT_LT(energy.back(), 1e-2 * flood.most("kinetic_energy"));
  EXPECT_LT(flood.most("max_speed"), 0.01);
}

using Sources = FloodTest;

TEST_F(Sources, WhatTheyGiveDoesNotDependOnTheStep) {
  const std::string spring = R"(cellular: {manning: 0.03}
domain: {size: [600, 600], spacing: 20}
sources: [{min: [280, 280], max: [320, 320], depth: 1}]
)";
  EXPECT_NEAR(
      run(spring + "time: {end: 150}").last("volume") / run(spring + "time: {end: 150, step: 0.1}").last("volume"), 1.0,
      0.02);
}

TEST_F(Sources, ADiscFeedsItsCellsAndAPumpTakesWhatItCanReach) {
  const std::string disc = "domain: {size: [20, 20], spacing: 1}\nsources: [{center: [10, 10], radius: 3, ";
  EXPECT_EQ(run(disc + "depth: 1}]\ntime: {end: 0}").first("volume"), 32.0);
  const std::string pump = disc + "discharge: -2}]\ninitial: [{pool: {level: 0.5}}]\n";
  EXPECT_NEAR(run(pump + "time: {end: 30}").last("volume_removed"), 60.0, 1e-11);
  const Flood emptied = run(pump + "time: {end: 600}");
  EXPECT_LT(emptied.last("volume"), 2.0);
  expect_books_to_balance(emptied);
}

using Records = FloodTest;

// Ritter: the depth d passes a distance s from the dam at t = s / (2 c - 3 sqrt(g d)), at the speed 2 c - 2 sqrt(g d).
TEST_F(Records, TellWhenWaterCameAndHowFast) {
  const Flood flood = run(R"(cellular: {wet_depth: 0.1}
domain: {size: [100, 0.1], spacing: 0.1}
initial: [{box: {min: [0, 0], max: [50, 1, 1]}}]
time: {end: 8})");
  const double c = std::sqrt(g);
  EXPECT_EQ(flood.at("arrival_time", 10, 0), 0.0);
  EXPECT_NEAR(flood.at("arrival_time", 700, 0), 20.05 / (2.0 * c - 3.0 * std::sqrt(0.1 * g)), 0.05);
  EXPECT_NEAR(flood.at("greatest_speed", 700, 0), 2.0 * c - 2.0 * std::sqrt(0.1 * g), 0.05);
  EXPECT_EQ(flood.at("arrival_time", 990, 0), no_value);
}

/// A wide valley with everything in it, in which a canal crosses the seams between panels and between ranks.
class Valley : public FloodTest {
 protected:
  Valley() {
    write_map("ground.csv", 2100, 24, [](int i, int j) {
      if (i % 97 == 38 && j % 5 == 0) return -9999.0;
      return (std::abs(j - 12.0 - 8.0 * std::sin(0.03 * i)) < 3.0 ? 0.0 : 1.0) + 0.0007 * i + 0.01 * std::sin(i + j);
    });
    write_map("roughness.csv", 50, 4, [](int i, int j) { return 0.02 + 0.01 * ((i + j) % 3); });
  }

  const std::string text = R"(cellular:
  manning: {file: roughness.csv}
  rain: {at: [8, 9, 10], value: [0, 900 mm/h, 0]}
  infiltration: {conductivity: 40 mm/h, suction: 0.1, deficit: {file: roughness.csv}}
domain:
  size: [2100, 24]
  spacing: 1
  floor: {heightmap: ground.csv}
  sides:
    x_min: {kind: inflow, discharge: 5}
    x_max: {kind: open}
    y_min: [{kind: level, level: 1.8, along: [689, 724]}, {kind: open, along: [800, 1500]}]
    y_max: {kind: inflow, discharge: 3, along: [1398, 1418]}
initial: [{box: {min: [664, 0], max: [696, 20, 2.5]}}, {box: {min: [2080, 0], max: [2100, 24, 3]}}]
sources: [{center: [704, 12], radius: 9, discharge: -1}, {center: [1410, 14], radius: 4, depth: 1}]
probes: [{name: q, discharge: [[684, 0], [724, 24]]}, {name: u, velocity: [704.2, 11.9]}]
time: {end: 12}
output: {every: never, checkpoint_every: 6}
)";
};

TEST_F(Valley, GivesTheSameBitsOnAnyRanksAndInstructions) {
  const Flood together = run(text);
  const Instructions best = std::exchange(vector_instructions, Instructions::baseline);
  const Flood alone = run(text, Communicator::self());
  vector_instructions = best;
  EXPECT_TRUE(together.columns == alone.columns);
  EXPECT_TRUE(together.fields == alone.fields);
  EXPECT_EQ(together.probes, alone.probes);
  expect_books_to_balance(together);
}

TEST_F(Valley, RestartsToTheBit) {
  const CaseFile file = case_file(text, ranks);
  RunOptions options{.output = scratch / "run", .quiet = true};
  const auto tables = [&] {
    run_case(file, options, ranks);
    ranks.barrier();
    return text_of(options.output / "diagnostics.csv") + text_of(options.output / "probes.csv");
  };
  const std::string whole = tables();
  change_files([&] {
    const std::filesystem::directory_iterator checkpoints(options.output / "checkpoints");
    std::filesystem::remove(std::ranges::max(std::vector<std::filesystem::path>(begin(checkpoints), end(checkpoints))));
  });
  options.earlier = RunOptions::Earlier::restart;
  EXPECT_TRUE(tables() == whole);
}

using Panels = FloodTest;

// Turned a quarter, the grid is one panel wide, and has no seam.
TEST_F(Panels, LeaveNoTraceAtTheirSeams) {
  const auto hills = [](int i, int j) { return 0.3 * std::sin(0.5 * i) * std::cos(0.7 * j); };
  write_map("wide.csv", 1200, 12, hills);
  write_map("long.csv", 12, 1200, [&](int i, int j) { return hills(j, i); });
  const std::string rest = "cellular: {manning: 0.02}\ntime: {end: 8, step: 0.04}\n";
  const Flood wide =
      run(rest +
          "domain: {size: [1200, 12], spacing: 1, floor: {heightmap: wide.csv}}\n"
          "initial: [{box: {min: [585, 0], max: [595, 7, 2]}}, {box: {min: [605, 3], max: [612, 12, 2]}}]");
  const Flood tall =
      run(rest +
          "domain: {size: [12, 1200], spacing: 1, floor: {heightmap: long.csv}}\n"
          "initial: [{box: {min: [0, 585], max: [7, 595, 2]}}, {box: {min: [3, 605], max: [12, 612, 2]}}]");
  double largest = 0.0;
  for (int k = 0; k < 14400; ++k)
    largest = std::max(largest, std::abs(wide.at("depth", k / 12, k % 12) - tall.at("depth", k % 12, k / 12)));
  EXPECT_LT(largest, 1e-9);
}

TEST_F(Panels, MakeRanksOwnRectanglesOfAWideGrid) {
  const Flood flood =
      run(fmt::format("domain: {{size: [{}, 100], spacing: 1}}\ntime: {{end: 0}}", 1024 * ranks.size()));
  EXPECT_EQ(flood.block.end[0] - flood.block.begin[0], 1024);
  EXPECT_EQ(flood.block.end[1] - flood.block.begin[1], 100);
}

TEST_F(Sides, FaultsAreNamed) {
  write_text(scratch / "gappy.csv", "0.03,nan\n");
  const std::pair<const char*, const char*> faults[] = {
      {"domain.sides.x_min={kind: inflow}", "x_min.discharge: missing"},
      {"domain.sides.x_min={level: 1}", "only \"kind: level\" uses this"},
      {"domain.sides.lid={kind: open}", "unknown key"},
      {"domain.sides.y_max=[{kind: open}, {kind: level, level: 1, along: [1, 3]}]", "overlaps domain.sides.y_max.0"},
      {"domain.sides.y_max={kind: open, along: [7, 9]}", "holds no cell's centre"},
      {"cellular.rules=local", "needs \"rules: shallow_water\""},
      {"cellular.rain=50", "give its unit, such as mm/h"},
      {"cellular.infiltration={conductivity: 0, suction: 0.1, deficit: 30}", "from 0 to 1"},
      {"cellular.manning={file: gappy.csv}", "gappy.csv: has no data at [2.5, 0.5] m"},
      {"probes=[{name: u, velocity: [1, 1]}, {name: u_x, height: [1, 1]}]", "\"u_x\" is taken"},
      {"probes=[{name: q, discharge: [[1, 1], [1, 1.5]]}]", "shorter than a cell"}};
  const std::string text =
      "model: cellular\ndomain: {size: [4, 4], spacing: 1, sides: {x_max: {kind: open}}}\ntime: {end: 0}";
  for (const auto& fault : faults) {
    const auto start = [&] { Flood(parse_case(text, scratch / "case.yaml", ranks, {fault.first}).setup, ranks); };
    EXPECT_PRED2(contains, message_of<InputError>(start), fault.second);
  }
}

}  // namespace
}  // namespace meniscus
