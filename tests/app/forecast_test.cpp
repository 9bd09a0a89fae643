// What `check` foresees, against what a run then takes.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_file.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

class Foresight : public ScratchTest {
 protected:
  Case case_from(const std::string& text) const { return parse_case(text, scratch / "case.yaml", ranks).setup; }

  void expect_steps_within_a_factor_of_3(const std::string& text) const {
    Simulation simulation(case_from(text), ranks);
    for (simulation.start(); !simulation.is_finished();) simulation.step();
    const auto taken = static_cast<double>(simulation.moment().step);
    const double foreseen = forecast(simulation.setup(), ranks).steps;
    EXPECT_LT(foreseen, 3.0 * taken) << text;
    EXPECT_GT(foreseen, taken / 3.0) << text;
  }

  template <class Height>
  void write_map(const std::string& name, int pixels, Height height) const {
    std::string text;
    for (int j = 0; j < pixels; ++j) {
      for (int i = 0; i < pixels; ++i)
        text += fmt::format("{:.4f}{}", height((i + 0.5) / pixels, (j + 0.5) / pixels), i + 1 < pixels ? ',' : '\n');
    }
    write_text(scratch / name, text);
  }
};

TEST_F(Foresight, OfAFloodsStepsOnAMountain) {
  const auto mountain = [](double x, double y) { return 400.0 * x + 100.0 * std::abs(y - 0.5); };
  write_map("ground.csv", 50, mountain);
  write_map("sheet.csv", 50, [&](double x, double y) { return mountain(x, y) + 0.02; });
  const auto plateau = [](double x, double y) { return x < 0.3 ? 0.0 : x < 0.4 || y < 0.1 ? 501.0 : 500.0; };
  write_map("plateau.csv", 50, plateau);
  write_map("tarn.csv", 50, [&](double x, double y) { return plateau(x, y) == 500.0 ? 500.05 : -1.0; });
  const char* const floods[][4] = {
      {"ground.csv", "0.05", "600", "initial: [{surface: {file: sheet.csv}}]"},
      {"ground.csv", "0", "40", "initial: [{surface: {file: sheet.csv}}]"},
      {"ground.csv", "0.05", "600", "initial: [{pool: {level: 60}}]"},
      {"ground.csv", "0.03", "600", "initial: [{box: {min: [1600, 800], max: [1800, 1200, 365]}}]"},
      {"ground.csv", "0.03", "600", "sources: [{min: [1800, 960], max: [1880, 1040], discharge: 20}]"},
      {"plateau.csv", "0.03", "600", "initial: [{surface: {file: tarn.csv}}]"}};
  for (const auto& [map, manning, end, water] : floods) {
    expect_steps_within_a_factor_of_3(
        fmt::format("model: cellular\ncellular: {{manning: {}}}\ndomain: {{size: [2000, 2000], spacing: 40, floor: "
                    "{{heightmap: {}}}}}\n{}\ntime: {{end: {}}}",
                    manning, map, water, end));
  }
}

TEST_F(Foresight, OfParticlesStepsWithSpeedsAndFalls) {
  const std::string tank = "model: sph\nliquid: {surface_tension: 0}\ndomain: {size: [0.1, 0.1, 1], spacing: 0.01}\n";
  const std::string paddle =
      "initial: [{pool: {level: 0.03}}]\nbodies: [{name: a, shape: {box: {size: [0.06, 0.03, 0.03]}}, position: [0.05, "
      "0.05, 0.5], lock: all, angular_velocity: [0, 0, 300]}]\ntime: {end: 0.1}";
  for (const std::string& scene :
       {std::string("initial: [{pool: {level: 0.05}}]\ntime: {end: 0.5}"), paddle,
        std::string("initial: [{drop: {center: [0.05, 0.05, 0.95], radius: 0.02}}]\ntime: {end: 0.5}"),
        std::string("initial: [{drop: {center: [0.05, 0.05, 0.05], radius: 0.03, velocity: [0, 0, -10]}}]\ntime: {end: "
                    "0.2}")}) {
    expect_steps_within_a_factor_of_3(tank + scene);
  }
}

// The terrain's spline has four numbers to a pixel, and its tree is built from two lists of boxes of six.
TEST_F(Foresight, CountsATerrainOnEveryRank) {
  write_map("ground.csv", 300, [](double x, double) { return 0.01 * x; });
  const std::string tank =
      "model: sph\ninitial: [{pool: {level: 0.02}}]\ntime: {end: 0}\ndomain: {size: [0.1, 0.1, 0.1], spacing: 0.01";
  const double more = forecast(case_from(tank + ", floor: {heightmap: ground.csv}}"), ranks).memory_bytes -
                      forecast(case_from(tank + "}"), ranks).memory_bytes;
  EXPECT_GT(more, ranks.size() * 300 * 300 * (4 + 2 * 6) * sizeof(double));
}

}  // namespace
}  // namespace meniscus
