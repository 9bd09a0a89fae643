// What every model must get right at their start.

#include <gtest/gtest.h>

#include "meniscus/core/error.hpp"
#include "support/scratch.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

class EveryModel : public ScratchTest, public testing::WithParamInterface<const char*> {
 protected:
  Study started(const std::string& text) const {
    const std::string head = fmt::format("model: {}\nliquid: {{surface_tension: 0}}\ntime: {{end: 0}}\n", GetParam());
    return Study(parse_case(head + text, scratch / "case.yaml", ranks).setup, ranks);
  }

  /// A fixed box of 20 x 20 x 12 mm with walls 2 mm thick, in a tank of 32 x 32 x 30 mm.
  static std::string tank_with(const std::string& shape, const std::string& initial) {
    return fmt::format(R"(
domain: {{size: [32 mm, 32 mm, 30 mm], spacing: 2 mm}}
initial: [{}]
bodies: [{{name: can, shape: {}, position: [16.3 mm, 16.2 mm, 12.1 mm], lock: all}}])",
                       initial, shape);
  }

  std::string hollow_mesh() const {
    std::string text;
    for (const Vec3& half : {Vec3(10, 10, 6), Vec3(8, 8, 4)}) {
      for (int n = 0; n < 8; ++n)
        text += fmt::format("v {} {} {}\n", n & 1 ? half.x() : -half.x(), n & 2 ? half.y() : -half.y(),
                            n & 4 ? half.z() : -half.z());
      text += "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
    }
    write_text(scratch / "can.obj", text);
    return "{mesh: {file: can.obj, unit: mm}}";
  }

  static std::string plates(bool has_lid) {
    std::string parts;
    for (const int sign : {-1, 1}) {
      parts += fmt::format(
          "{{shape: {{box: {{size: [2 mm, 20 mm, 12 mm]}}}}, position: [{0} mm, 0, 0]}}, {{shape: {{box: {{size: [20 "
          "mm, 2 mm, 12 mm]}}}}, position: [0, {0} mm, 0]}}, ",
          9 * sign);
      if (sign < 0 || has_lid)
        parts += fmt::format("{{shape: {{box: {{size: [20 mm, 20 mm, 2 mm]}}}}, position: [0, 0, {} mm]}}, ", 5 * sign);
    }
    return "{union: [" + parts + "]}";
  }

  const std::string pool = "{pool: {level: 24 mm}}";
  const double around_the_box = (32 * 32 * 24 - 20 * 20 * 12) * cube(mm);
  const double cavity = 16 * 16 * 8 * cube(mm);
};

TEST_P(EveryModel, ARegionFillsItsShape) {
  const Study study = started(R"(
domain: {size: [32 mm, 16 mm, 32 mm], spacing: 1 mm}
initial:
  - region:
      shape: {torus: {radius: 9 mm, wire_radius: 4 mm}}
      position: [16.3 mm, 8.2 mm, 15.1 mm]
      rotation: {axis: [1, 0, 0], angle: 90})");
  EXPECT_NEAR(study.first("volume") / (2.0 * square(pi * 4 * mm) * 9 * mm), 1.0, 0.01);
  EXPECT_NEAR(study.first("com_z"), 15.1 * mm, 0.1 * mm);
  EXPECT_NEAR(study.first("max_z"), 28.1 * mm, 0.6 * mm);
}

TEST_P(EveryModel, ADropThatSolidsCutHasItsVolume) {
  const std::string on_the_can = "{drop: {center: [24 mm, 16 mm, 19 mm], volume: 1.2 mL}}";
  const std::string in_a_corner = "{drop: {center: [0, 1 mm, 30 mm], volume: 0.4 mL}}";
  const Study study = started(tank_with("{box: {size: [20 mm, 20 mm, 12 mm]}}", on_the_can + ", " + in_a_corner));
  EXPECT_NEAR(study.first("volume") / 1.6e-6, 1.0, GetParam() == std::string("membrane") ? 1e-12 : 0.05);
}

TEST_P(EveryModel, ASealedCavityStartsDryAndAnOpenOneFills) {
  EXPECT_NEAR(started(tank_with(hollow_mesh(), pool)).first("volume"), around_the_box, 0.1 * cavity);
  EXPECT_NEAR(started(tank_with(plates(true), pool)).first("volume"), around_the_box, 0.1 * cavity);
  EXPECT_NEAR(started(tank_with(plates(false), pool)).first("volume"), around_the_box + 1.25 * cavity, 0.1 * cavity);
}

TEST_P(EveryModel, LiquidThatIsPutInAVesselStaysThere) {
  const std::string box = "{box: {min: [7.3 mm, 7.2 mm, 7.1 mm], max: [25.3 mm, 25.2 mm, 13.1 mm]}}";
  EXPECT_NEAR(started(tank_with(hollow_mesh(), box)).first("volume"), 5.0 / 8.0 * cavity, 0.05 * cavity);
  EXPECT_PRED2(contains, message_of<InputError>([&] { started(tank_with(hollow_mesh(), pool + ", " + box)); }),
               "initial.1: lies in a sealed cavity");
}

// A ball that moves through still liquid keeps two thirds of its energy once the flow has no divergence.
TEST_P(EveryModel, TheLaterOfTwoShapesSetsTheVelocity) {
  const std::string tank = "domain: {size: [32 mm, 32 mm, 30 mm], spacing: 2 mm}\n";
  const std::string ball = "{drop: {center: [16 mm, 16 mm, 12 mm], radius: 7 mm, velocity: [0.5, 0, 0]}}";
  const double given = 0.5 * rho * 4.0 / 3.0 * pi * cube(7 * mm) * square(0.5);
  const double energy = started(fmt::format("{}initial: [{}, {}]", tank, pool, ball)).first("kinetic_energy");
  EXPECT_GT(energy, 0.6 * given);
  EXPECT_LT(energy, 1.1 * given);
  EXPECT_EQ(started(fmt::format("{}initial: [{}, {}]", tank, ball, pool)).first("kinetic_energy"), 0.0);
}

TEST(CellularStart, TheLaterOfTwoShapesSetsTheVelocityOfTheWaterThatItHolds) {
  const auto energy_of = [](const std::string& shapes) {
    const std::string text =
        "{model: cellular, domain: {size: [4, 4], spacing: 1}, time: {end: 0}, initial: [" + shapes + "]}";
    return Study(parse_case(text, "case.yaml", Communicator::world()).setup).first("kinetic_energy");
  };
  const std::string pool = "{pool: {level: 2}}";
  const std::string current = "{box: {min: [0, 0], max: [2, 4, 1], velocity: [3, 0]}}";
  EXPECT_DOUBLE_EQ(energy_of(pool + ", " + current), 0.5 * rho * 16.0 * square(1.5));  // in a column twice as deep
  EXPECT_EQ(energy_of(current + ", " + pool), 0.0);
}

INSTANTIATE_TEST_SUITE_P(Start, EveryModel, testing::Values("membrane", "sph"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace meniscus
