#include "support/study.hpp"
#include "young_laplace.hpp"

namespace meniscus {
namespace {

std::string body(const std::string& shape, double density, double angle, const std::string& more = "") {
  return fmt::format(
      "bodies: [{{name: b, shape: {}, density: {}, contact_angle: {}, position: [5.03 mm, 4.98 mm, 5.2 mm]{}}}]\n",
      shape, density, angle, more);
}

const std::string small_sphere = "{sphere: {radius: 1 mm}}";
const std::string only_settle = "time: {end: 0, settle: true}\n";
const std::string tank = pool(10 * mm, 0.5 * mm);
constexpr double tank_area = 100 * mm * mm;

TEST(Statics, AFlatPoolStaysStillUnderItsHydrostaticPressure) {
  const Study study(pool(6 * mm, 0.5 * mm) + "probes: [{name: p, pressure: [0, 4.2 mm, 1.3 mm]}]\ntime: {end: 2 ms}");
  EXPECT_LT(study.most("max_speed"), 1e-9);
  for (const double pressure : study.probe) EXPECT_NEAR(pressure / (rho * g * 3.77 * mm), 1.0, 1e-6);
  EXPECT_NEAR(study.first("volume") / (36 * 5.07 * cube(mm)), 1.0, 1e-12);
}

TEST(Statics, ADropHoldsLaplacesPressureWithoutCurrents) {
  const Study study(R"(
gravity: 0
domain: {size: [4 mm, 4 mm, 4 mm], spacing: 0.2 mm}
initial: [{drop: {center: [2.07 mm, 2.05 mm, 2.03 mm], radius: 1 mm}}]
probes: [{name: p, pressure: [2 mm, 2 mm, 2 mm]}]
time: {end: 2 ms, step: 0.2 ms, settle: true})");
  EXPECT_NEAR(study.probe.back() / (2.0 * sigma / mm), 1.0, 3e-3);
  EXPECT_NEAR(study.first("volume") / (4.0 / 3.0 * pi * cube(mm)), 1.0, 1e-4);
  EXPECT_LT(study.most("max_speed"), 1e-5);
}

TEST(Statics, AWeightlessDropOnTheFloorIsACapAtItsContactAngle) {
  for (const double degrees : {45.0, 130.0}) {
    const Study study(fmt::format(R"(
gravity: 0
domain: {{size: [6 mm, 6 mm, 3 mm], spacing: 0.2 mm, floor: {{contact_angle: {}}}}}
initial: [{{drop: {{center: [3.03 mm, 3 mm, 0], radius: 1.5 mm}}}}]
{})",
                                  degrees, only_settle));
    const double cosine = std::cos(degrees * pi / 180.0);
    const double radius = 1.5 * mm * std::cbrt(2.0 / (2.0 - 3.0 * cosine + cube(cosine)));
    EXPECT_NEAR(study.last("max_z") / (radius * (1.0 - cosine)), 1.0, 0.01);
    EXPECT_NEAR(study.last("wetted_area") / (pi * square(radius) * (1.0 - square(cosine))), 1.0, 0.03);
    EXPECT_NEAR(study.last("com_x"), 3.03 * mm, 0.01 * mm);
  }
}

TEST(Statics, AWeightlessSurfaceInASquareTubeIsPartOfASphere) {
  for (const double degrees : {60.0, 120.0}) {
    const Study study(fmt::format(R"(
gravity: 0
domain: {{size: [6 mm, 6 mm, 8 mm], spacing: 0.5 mm, walls: {{contact_angle: {}}}}}
initial: [{{pool: {{level: 4 mm}}}}]
probes: [{{name: middle, height: [3 mm, 3 mm]}}, {{name: corner, height: [0, 6 mm]}}]
{})",
                                  degrees, only_settle));
    const double rise = 3 * mm / std::cos(degrees * pi / 180.0) * (1.0 - std::sqrt(0.5));
    EXPECT_NEAR((study.probes.back()[1] - study.probes.back()[0]) / rise, 1.0, 0.015);
  }
}

TEST(Statics, ASphereFloatsAtTheYoungLaplaceHeight) {
  for (const auto& [density, degrees] : {std::pair(100.0, 60.0), std::pair(7900.0, 120.0)}) {
    const Study study(tank + body(small_sphere, density, degrees) + only_settle);
    const FloatingSphere exact{mm, degrees * pi / 180.0, tank_area};
    const BodyReport& sphere = study.body.back();
    EXPECT_NEAR(sphere.position.z() - study.last("volume") / tank_area, exact.height(density), 0.02 * mm);
    EXPECT_NEAR(sphere.force.z() / (density * exact.volume() * g), 1.0, 1e-3);
    EXPECT_DOUBLE_EQ(sphere.position.x(), 5.03 * mm);
  }
}

TEST(Statics, ASphereSinksWithinFivePercentOfTheExactLimit) {
  const double limit = FloatingSphere{mm, 2.0 * pi / 3.0, tank_area}.greatest_density();
  EXPECT_GT(Study(tank + body(small_sphere, 0.95 * limit, 120) + only_settle).body.back().position.z(), 3 * mm);
  EXPECT_NEAR(Study(tank + body(small_sphere, 1.05 * limit, 120) + only_settle).body.back().position.z(), 1.02 * mm,
              1e-3 * mm);
}

TEST(Statics, TheSurfaceClosesOverHeavyBodiesOfAnyShape) {
  const std::string lying = ", rotation: {axis: [0, 1, 0], angle: 90}";
  const std::map<std::string, double> volumes = {
      {body("{capsule: {radius: 0.8 mm, length: 4 mm}}", 15000, 130, lying), pi * 0.64 * (4.0 + 0.8 * 4.0 / 3.0)},
      {body("{cylinder: {radius: 2.5 mm, length: 0.8 mm}}", 20000, 100), pi * 6.25 * 0.8},
      {body("{box: {size: [4 mm, 3 mm, 1.2 mm]}}", 12000, 50), 14.4}};
  for (const auto& [text, volume] : volumes) {
    const Study study(tank + text + only_settle + "\nair: none");
    EXPECT_NEAR(study.last("surface_area") / tank_area, 1.0, 1e-4) << text;
    EXPECT_NEAR(study.body.back().force.z() / (rho * g * volume * cube(mm)), 1.0, 0.01) << text;
  }
}

TEST(Statics, ASinkingDiscTakesABubbleDownAndFeelsItsBuoyancy) {
  const Study study(tank + body("{cylinder: {radius: 2.5 mm, length: 0.8 mm}}", 20000, 100) + only_settle);
  const double lift = study.body.back().force.z() / (rho * g) - pi * 6.25 * 0.8 * cube(mm);
  EXPECT_EQ(study.last("bubbles"), 1.0);
  EXPECT_NEAR(lift / study.last("gas_volume"), 1.0, 0.05);
}

TEST(Statics, TheBuoyancyOverANarrowGapDoesNotDependOnTheHeightOfTheTank) {
  for (const double height : {6 * mm, 40 * mm}) {
    const Study study(fmt::format("domain: {{size: [8 mm, 8 mm, {}], spacing: 0.5 mm}}", height) + R"(
initial: [{pool: {level: 3 mm}}]
bodies: [{name: disc, shape: {cylinder: {radius: 2.5 mm, length: 0.8 mm}}, lock: all, position: [4 mm, 4 mm, 0.42 mm]}]
time: {end: 0}
)");
    EXPECT_NEAR(study.body.back().force.z() / (rho * g * pi * 6.25 * 0.8 * cube(mm)), 1.0, 0.01) << height;
  }
}

TEST(Statics, ABallThatStartsUnderWaterComesUpToItsHeight) {
  const Study study(tank + "bodies: [{name: b, shape: " + small_sphere +
                    ", density: 400, position: [5 mm, 5 mm, 3 mm]}]\n" + only_settle);
  const FloatingSphere exact{mm, pi / 2.0, tank_area};
  EXPECT_NEAR(study.body.back().position.z() - study.last("volume") / tank_area, exact.height(400), 0.02 * mm);
}

TEST(Statics, AFloatingCylinderNeitherRollsNorSwings) {
  const Study study(
      tank + "time: {end: 5 ms, settle: true}\n" +
      body("{cylinder: {radius: 0.8 mm, length: 3 mm}}", 500, 60, ", rotation: {axis: [1, 0, 0], angle: 80}"));
  const BodyReport& cylinder = study.body.back();
  const Vec3 axis = cylinder.rotation * Vec3::UnitZ();
  EXPECT_NEAR(axis.y(), -1.0, 1e-4);
  EXPECT_LT(std::abs(cylinder.angular_velocity.dot(axis)), 1e-2);
}

// The walls hold up sigma cos(theta) per length, whatever thread of liquid climbs the corners.
TEST(Statics, WallsThatWetWellHoldUpTheirShareOfTheLiquid) {
  const Study study(R"(
domain: {size: [8 mm, 8 mm, 12 mm], spacing: 0.5 mm, walls: {contact_angle: 30}}
initial: [{pool: {level: 4 mm}}]
probes: [{name: floor, pressure: [4 mm, 4 mm, 0]}]
)" + only_settle);
  const double held = (rho * g * 4 * mm - study.probe.back()) * 64 * mm * mm;
  EXPECT_NEAR(held / (32 * mm * sigma * std::cos(pi / 6.0)), 1.0, 0.04);
}

// The floor bears the whole weight. The depth has no closed form; 0.6 mm is what finer surface meshes converge to.
TEST(Statics, ThePaperclipFloats) {
  const Study study(R"(
domain: {size: [44 mm, 20 mm, 10 mm], spacing: 1 mm}
initial: [{pool: {level: 6.1 mm}}]
bodies:
  - {name: clip, shape: {mesh: {file: ")" MENISCUS_SOURCE_DIR R"(/inputs/paperclip.stl", unit: mm}}, density: 7900,
     contact_angle: 100, position: [22 mm, 10 mm, 6.1 mm]}
probes: [{name: floor, pressure: [2 mm, 2 mm, 0]}]
)" + only_settle);
  const double area = 44 * 20 * mm * mm;
  const double weight = 7900 * 68.8 * cube(mm) * g;
  EXPECT_NEAR((study.probe.back() * area - rho * g * study.last("volume")) / weight, 1.0, 0.01);
  // The line carries what the displaced liquid does not, and at most sigma on each length of it.
  EXPECT_NEAR(study.body.back().force.z() / weight, 1.0, 0.01);
  EXPECT_GT(study.body_column("fz_capillary"), 0.5 * weight);
  EXPECT_LT(study.body_column("fz_capillary"), sigma * study.body_column("line_length"));
}

TEST(Statics, ATiltedRaftSettlesLevelAtArchimedesDraught) {
  const Study study(R"(
liquid: {surface_tension: 0}
domain: {size: [0.2, 0.16, 0.1], spacing: 0.01}
initial: [{pool: {level: 0.061}}]
bodies:
  - {name: raft, shape: {box: {size: [0.1, 0.08, 0.03]}}, density: 400, position: [0.1, 0.08, 0.064],
     rotation: {axis: [1, 1, 0], angle: 10}}
)" + only_settle);
  const double draught = 0.4 * 0.03;
  const double level = (study.last("volume") + draught * 0.1 * 0.08) / (0.2 * 0.16);
  EXPECT_NEAR(study.body.back().position.z(), level - draught + 0.015, 0.02 * draught);
  EXPECT_LT(study.body.back().rotation.vec().head<2>().norm(), 2e-3);
}

}  // namespace
}  // namespace meniscus
