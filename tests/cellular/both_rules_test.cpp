#include "cellular/flood.hpp"
#include "meniscus/app/run.hpp"
#include "meniscus/core/error.hpp"
#include "support/resuming.hpp"

namespace meniscus {
namespace {

class BothRules : public FloodTest, public testing::WithParamInterface<std::string> {
 protected:
  const std::string rules = fmt::format("cellular: {{rules: {}}}\n", GetParam());
};

INSTANTIATE_TEST_SUITE_P(Cellular, BothRules, testing::Values("local", "shallow_water"),
                         [](const auto& test) { return test.param; });

/// In 64ths of a metre, which can be raised by 3000 m with no rounding.
double hills(int i, int j) {
  return i == 9 && j < 4 ? -9999.0 : std::round(20.0 * std::sin(0.4 * i) * std::cos(0.3 * j) + 0.5 * i) / 64.0;
}

TEST_P(BothRules, EveryCountOfRanksGivesTheSameBits) {
  for (const int rows : {1, 2, 7, 50}) {
    write_map("ground.csv", 150, rows, hills);
    const std::string text = rules + fmt::format(R"(
domain: {{size: [150, {0}], spacing: 1, floor: {{heightmap: ground.csv}}}}
initial: [{{box: {{min: [0, 0], max: [8, 9, 2]}}}}]
sources: [{{min: [120, {1}], max: [123, {0}], discharge: 2}}]
drains: [{{min: [12, 0], max: [14, 30]}}]
probes: [{{name: p, height: [4.2, {2}]}}]
time: {{end: 30}})",
                                                 rows, rows / 2, rows / 3);
    const Flood together = run(text);
    const Flood alone = run(text, Communicator::self());
    EXPECT_EQ(together.columns, alone.columns);
    EXPECT_EQ(together.fields, alone.fields);
    EXPECT_EQ(together.probes, alone.probes);
  }
}

// The ground starts dry, so the ranks start with even shares. Then the spring wets the north, and its rows are split.
TEST_P(BothRules, TheRanksFollowTheWater) {
  if (ranks.size() == 1) GTEST_SKIP() << "there is nothing to share";
  const std::string text = rules + R"(domain: {size: [40, 600], spacing: 1}
sources: [{min: [0, 520], max: [40, 600], discharge: 100}]
time: {end: 2, step: 0.05})";
  const Flood together = run(text);
  const Flood alone = run(text, Communicator::self());
  EXPECT_EQ(together.columns, alone.columns);
  EXPECT_EQ(together.fields, alone.fields);
  int shore = 0;
  while (alone.at("depth", 0, shore) == 0.0) ++shore;
  const int wet_rows = together.block.end[1] - std::max(together.block.begin[1], shore);
  EXPECT_LT(wet_rows, 1.1 * 4.0 / 3.0 * (600 - shore) / ranks.size());  // the tolerance, and the cost of memory
  EXPECT_LE(together.block.end[1] - together.block.begin[1], 4 * 600 / ranks.size());
}

// The table rises to 6 m^3/s and falls again, and so gives 0.5 * 7.3 s * 6 m^3/s.
TEST_P(BothRules, ASourceOnDryGroundGivesItsExactVolumeAndSpreadsEvenly) {
  const Flood flood = run(rules + R"(domain: {size: [81, 81], spacing: 1}
sources: [{min: [40, 40], max: [41, 41], discharge: {at: [0, 2.4, 7.3], value: [0, 6, 0]}}]
time: {end: 10})");
  EXPECT_EQ(flood.first("volume"), 0.0);
  EXPECT_NEAR(flood.last("volume_added"), 21.9, 1e-13);
  EXPECT_NEAR(flood.last("volume"), 21.9, 1e-13);
  EXPECT_GT(flood.at("depth", 43, 41), 1e-3);
  for (const auto& [i, j] : {std::pair(37, 41), {43, 39}, {41, 43}, {39, 37}}) {
    EXPECT_NEAR(flood.at("depth", i, j), flood.at("depth", 43, 41), 1e-12);
  }
}

TEST_P(BothRules, ADrainTakesWhatASpringGivesAndTheBooksBalance) {
  const Flood flood = run(rules + R"(domain: {size: [12, 5], spacing: 1}
sources: [{min: [0, 1], max: [1, 3], depth: 0.5}]
drains: [{min: [11, 0], max: [12, 5]}]
time: {end: 600})");
  const Values& added = flood.columns.at("volume_added");
  const Values& removed = flood.columns.at("volume_removed");
  const std::size_t late = added.size() * 9 / 10;
  EXPECT_NEAR(flood.last("volume"), added.back() - removed.back(), 1e-14 * added.back());
  EXPECT_NEAR((removed.back() - removed[late]) / (added.back() - added[late]), 1.0, 1e-3);
  EXPECT_EQ(flood.at("depth", 0, 1), 0.5);
  EXPECT_EQ(flood.at("greatest_depth", 11, 2), 0.0);
}

TEST_P(BothRules, HighGroundAndDistantCoordinatesLoseNoDigits) {
  const auto placed = [&](double x, double z) {
    write_map(
        "ground.asc", 30, 20, [&](int i, int j) { return hills(i, j) < -1.0 ? -9999.0 : z + hills(i, j); },
        fmt::format("ncols 30\nnrows 20\nxllcorner {0}\nyllcorner {0}\ncellsize 0.1\n", x));
    return run(rules + fmt::format(R"(domain: {{floor: {{heightmap: ground.asc}}}}
initial: [{{box: {{min: [{0}, {0}], max: [{1}, {1}, {2}]}}}}]
time: {{end: 3}})",
                                   x, x + 0.7, z + 1.0));
  };
  const Flood low = placed(0.0, 0.0);
  const Flood high = placed(5e6, 3000.0);
  EXPECT_EQ(high.fields.at("depth"), low.fields.at("depth"));
  EXPECT_NEAR(high.last("com_y") - 5e6, low.last("com_y"), 1e-9);
  EXPECT_EQ(high.at("solid", 9, 0), 1.0);
  EXPECT_EQ(high.at("greatest_depth", 9, 0), 0.0);
}

TEST_P(BothRules, ARestartRepeatsTheRunButRefusesOtherGround) {
  write_map("ground.csv", 30, 20, hills);
  const CaseFile file = case_file(rules + R"(domain: {size: [30, 20], spacing: 1, floor: {heightmap: ground.csv}}
sources: [{min: [3, 3], max: [5, 6], discharge: 0.7}]
drains: [{min: [7, 0], max: [8, 20]}]
time: {end: 20}
output: {every: 10, checkpoint_every: 10})",
                                  ranks);
  RunOptions options{.output = scratch / "run", .quiet = true};
  run_case(file, options, ranks);
  ranks.barrier();
  const std::string whole = text_of(options.output / "diagnostics.csv");
  change_files([&] {
    const std::filesystem::directory_iterator checkpoints(options.output / "checkpoints");
    std::filesystem::remove(std::ranges::max(std::vector<std::filesystem::path>(begin(checkpoints), end(checkpoints))));
  });
  options.earlier = RunOptions::Earlier::restart;
  EXPECT_EQ(run_case(parse_case(file.text, "case.yaml", ranks), options, ranks).status, RunStatus::finished);
  ranks.barrier();
  EXPECT_EQ(text_of(options.output / "diagnostics.csv"), whole);

  write_map("ground.csv", 30, 20, [](int i, int j) { return hills(29 - i, j); });
  const CaseFile mirrored = parse_case(file.text, "case.yaml", ranks);
  EXPECT_PRED2(contains, message_of<InputError>([&] { run_case(mirrored, options, ranks); }), "with a heightmap of");
}

// Its state comes back to rounding. It was reached while the north wall threw no water back, which moves the ending.
TEST_F(OldCheckpoint, OfTheSecondFormatResumes) {
  expect_same_ending(MENISCUS_SOURCE_DIR "/tests/cellular/format_2/brook.yaml", 1e-5);
  const std::string table = text_of(scratch / "old/diagnostics.csv");
  std::istringstream first_row(table.substr(table.find('\n') + 1));
  for (const double recorded :
       {10.0, 1.0, 0.1, 18.83718674145781, 23904.546795564042, 49141.052454093049, 2.7599623885222848,
        2.4903095077383237, 2.8443687908866622, 0.26592514394431654, 0.0, 0.7, 1.8628132585421908}) {
    double value = 0.0;
    (first_row >> value).ignore();
    EXPECT_NEAR(value, recorded, 1e-13 * recorded);
  }
}

using Maps = FloodTest;

// The map is the plane z = 1 + x / 10 + y, so the north is the high side.
TEST_F(Maps, NorthStaysNorthOnFinerAndCoarserCells) {
  write_text(scratch / "ground.csv",
             "4.55,4.65,4.75,4.85\n3.55,3.65,3.75,3.85\n2.55,2.65,2.75,2.85\n1.55,1.65,1.75,1.85\n");
  for (const double spacing : {2.0, 1.0, 0.4}) {
    const Flood flood = run(fmt::format(
        "domain: {{size: [4, 4], spacing: {}, floor: {{heightmap: ground.csv}}}}\ninitial: [{{pool: {{level: 3}}}}]\n"
        "time: {{end: 0}}",
        spacing));
    for (int j = 0; j < flood.width; ++j) {
      for (int i = 0; i < flood.width; ++i) {
        EXPECT_NEAR(flood.at("bed", i, j), 1.0 + spacing * (0.1 * (i + 0.5) + j + 0.5), 1e-14);
      }
    }
    EXPECT_LT(flood.last("com_y"), 1.01);
  }
}

// The ground is the ramp z = x - 500, of which the domain is a part. The lake's own map covers 3 x 2 m of that.
TEST_F(Maps, CoordinatesPutAMapInItsPlace) {
  write_map(
      "ground.asc", 20, 4, [](int i, int) { return i + 0.5; },
      "ncols 20\nnrows 4\nxllcorner 500\nyllcorner 0\ncellsize 1\n");
  write_map(
      "lake.asc", 3, 2, [](int, int) { return 30.0; }, "ncols 3\nnrows 2\nxllcorner 512\nyllcorner 1\ncellsize 1\n");
  const auto flood = [&](const char* fit, double spacing) {
    return run(
        fmt::format(R"(domain: {{origin: [510, 0], size: [10, 4], spacing: {}, floor: {{heightmap: ground.asc{}}}}}
initial: [{{surface: {{file: lake.asc{}}}}}]
time: {{end: 0}})",
                    spacing, fit, fit));
  };
  for (const double spacing : {1.0, 0.25}) {
    EXPECT_NEAR(flood("", spacing).at("bed", 0, 0), 10.0 + 0.5 * spacing, 1e-13);
    EXPECT_NEAR(flood("", spacing).first("volume"), 6.0 * (30.0 - 13.5), 1e-12);
  }
  EXPECT_NEAR(flood(", fit: stretch", 1.0).first("volume"), 40.0 * (30.0 - 10.0), 1e-12);
}

// A dike one pixel wide runs along the grid, or across it.
TEST_F(Maps, ADikeHoldsOnCellsOfAnySize) {
  for (const double slope : {0.0, 0.37, 1.0}) {
    const auto dike = [&](int j) { return 13 + static_cast<int>(slope * j); };
    write_map("ground.csv", 48, 24, [&](int i, int j) { return i == dike(j) ? 2.0 : 0.01 * j / 24; });
    for (const double spacing : {0.4, 0.75, 1.2, 2.0, 3.0, 4.0}) {
      const Flood flood = run(fmt::format(R"(cellular: {{manning: 0.1}}
domain: {{size: [48, 24], spacing: {}, floor: {{heightmap: ground.csv}}}}
sources: [{{min: [0, 0], max: [8, 24], depth: {{at: [0, 100], value: [0, 1.8]}}}}]
probes: [{{name: before, height: [10, 22]}}]
time: {{end: 150}})",
                                          spacing));
      EXPECT_NEAR(flood.probes[0], 1.8, 0.1) << slope << " " << spacing;
      EXPECT_EQ(flood.at("greatest_depth", flood.width - 1, 0), 0.0) << slope << " " << spacing;
    }
  }
}

TEST_F(Maps, APostRaisesACoarseCellOnlyByItsVolume) {
  write_map("ground.csv", 15, 15, [](int i, int j) { return i == 7 && j == 7 ? 5.0 : 0.0; });
  EXPECT_NEAR(run("domain: {size: [3, 3], spacing: 1, floor: {heightmap: ground.csv}}\ntime: {end: 0}").at("bed", 1, 1),
              0.2, 1e-15);
}

TEST_F(Maps, WhatStandsOnSolidGroundIsRefused) {
  write_text(scratch / "ground.csv", "1,-9999\n1,1\n");
  const std::string start = "domain: {size: [4, 4], spacing: 1, floor: {heightmap: ground.csv}}\ntime: {end: 1}\n";
  for (const char* line : {"sources: [{min: [2, 2], max: [4, 4], depth: 1}]", "drains: [{min: [3, 3], max: [4, 4]}]",
                           "probes: [{name: p, height: [2.1, 2.1]}]"}) {
    EXPECT_PRED2(contains, message_of<InputError>([&] { run(start + line); }),
                 "0: lies where the heightmap has no data");
  }
  EXPECT_NEAR(run(start + "sources: [{min: [0, 0], max: [4, 4], discharge: 6}]").last("min_depth"), 0.5, 1e-15);
}

}  // namespace
}  // namespace meniscus
