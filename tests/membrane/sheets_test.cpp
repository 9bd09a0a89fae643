// Solids that are thinner than a cell.

#include "meniscus/geometry/shapes.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

// A disc of radius a carries 8/3 rho a^3 of liquid face on, and none edge on.
TEST(Sheets, CarryTheAddedMassOfADisc) {
  constexpr double radius = 5 * mm;
  constexpr double push = 1e-4;
  for (const double tilt : {0.0, 35.0}) {
    const Vec3 normal(std::sin(tilt * degree), 0.0, std::cos(tilt * degree));
    const Vec3 force = push * (normal + 0.05 * Vec3::UnitY());
    const Study study(fmt::format(R"(
gravity: 0
liquid: {{viscosity: 0}}
domain: {{size: [24 mm, 24 mm, 26 mm], spacing: 1 mm, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 24.3 mm}}}}]
bodies:
  - name: plate
    shape: {{cylinder: {{radius: 5 mm, length: 0.25 mm}}}}
    density: 8000
    position: [12 mm, 12.2 mm, 12.1 mm]
    rotation: {{axis: [0, 1, 0], angle: {}}}
    force: [{}, {}, {}]
time: {{end: 3 ms, step: 1 ms}})",
                                  tilt, force.x(), force.y(), force.z()));
    const double mass = 8000.0 * pi * square(radius) * 0.25 * mm;
    const Vec3 acceleration = study.body.back().velocity / 3e-3;
    const double face_on = 8.0 / 3.0 * rho * cube(radius);
    EXPECT_NEAR((push / acceleration.dot(normal) - mass) / face_on, 1.0, 0.15) << tilt;
    EXPECT_NEAR((force.y() / acceleration.y() - mass) / face_on, 0.0, 0.05) << tilt;
  }
}

/// A tank that a wall a third of a cell thick cuts in two, with more liquid on the left.
std::string parted_tank(double viscosity, const std::string& left) {
  return fmt::format(R"(
liquid: {{viscosity: {}}}
domain: {{size: [10 mm, 2 mm, 6 mm], spacing: 0.5 mm, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 2.1 mm}}}}, {{box: {{min: [0, 0, 0], max: [5.1 mm, 2 mm, 4.1 mm], {}}}}}]
bodies: [{{name: wall, shape: {{box: {{size: [0.17 mm, 4 mm, 8 mm]}}}}, position: [5.1 mm, 1 mm, 3 mm], lock: all}}]
probes: [{{name: right, height: [5.5 mm, 1 mm]}}, {{name: left, height: [4.7 mm, 1 mm]}}]
time: {{end: 10 ms, step: 1 ms}})",
                     viscosity, left);
}

TEST(Sheets, HoldBackAHeadOfLiquid) {
  for (const double viscosity : {0.0, 1.0}) {
    const Study study(parted_tank(viscosity, ""));
    EXPECT_EQ(study.last("pieces"), 2);
    EXPECT_LT(study.most("max_speed"), 1e-3 * std::sqrt(g * 2 * mm)) << viscosity;
    const double load = 0.5 * rho * g * (square(4.1 * mm) - square(2.1 * mm)) * 2 * mm;
    EXPECT_NEAR(study.body.back().force.x() / load, 1.0, 0.01) << viscosity;
  }
}

TEST(Sheets, PassNoWaves) {
  const Study study(parted_tank(0.0, "velocity: [0.02, 0, 0]"));
  EXPECT_GT(std::abs(study.probes.back()[1] - study.probes.front()[1]), 0.01 * mm);
  EXPECT_LT(std::abs(study.probe.back() - study.probe.front()), 1e-4 * mm);
}

/// An open box, 6 mm square and 3 mm high, whose walls are a third of a cell.
std::string cup(double height) {
  return fmt::format(R"(
liquid: {{viscosity: 0.02}}
domain: {{size: [12 mm, 12 mm, 9 mm], spacing: 0.75 mm, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 4 mm}}}}]
bodies:
  - name: cup
    shape:
      union:
        - {{shape: {{box: {{size: [6 mm, 6 mm, 0.25 mm]}}}}, position: [0, 0, -1.375 mm]}}
        - {{shape: &side {{box: {{size: [0.25 mm, 6 mm, 3 mm]}}}}, position: [2.875 mm, 0, 0]}}
        - {{shape: *side, position: [-2.875 mm, 0, 0]}}
        - {{shape: &end {{box: {{size: [6 mm, 0.25 mm, 3 mm]}}}}, position: [0, 2.875 mm, 0]}}
        - {{shape: *end, position: [0, -2.875 mm, 0]}}
    mass: 54 mg
    position: [6 mm, 6 mm, {}]
)",
                     height);
}

TEST(Sheets, KeepACupDryAtArchimedessDraught) {
  const Study study(cup(5.1 * mm) + "time: {settle: true, end: 10 ms, step: 2 ms}");
  const double draught = 54e-6 / (rho * 36 * mm * mm);
  const double level = 4 * mm + draught * 36.0 / 144.0;
  const double centroid = (9.0 * 0.125 + 15.8125 * 1.625) / 24.8125 * mm;  // above its bottom
  EXPECT_NEAR(study.body.back().position.z(), level - draught + centroid, 0.03 * draught);
  EXPECT_EQ(study.most("pieces"), 1);
  const double tank = 144 * mm * mm + 48 * mm * level;
  EXPECT_NEAR((study.last("wetted_area") - tank) / (36 * mm * mm + 24 * mm * draught), 1.0, 0.05);
  EXPECT_LT(study.most("max_speed"), 2e-3);
}

TEST(Sheets, MoveAlikeWhetherTheMeshOrTheRotationCarriesTheirTilt) {
  Case turned = case_of(pool(8 * mm, 0.5 * mm) + R"(
bodies:
  - name: plate
    shape: {box: {size: [4 mm, 2.5 mm, 0.4 mm]}}
    density: 5000
    position: [4 mm, 4 mm, 2.8 mm]
    rotation: {axis: [1, 2, 0.5], angle: 35}
    angular_velocity: [3, 0, 8]
time: {end: 10 ms, step: 1 ms})");
  TriangleMesh mesh = turned.bodies[0].shape->triangulation();
  turned.bodies[0].shape = make_mesh_shape(mesh);
  Case baked = turned;
  for (Vec3& point : mesh.points) point = turned.bodies[0].rotation * point;
  baked.bodies[0].shape = make_mesh_shape(mesh);
  baked.bodies[0].rotation.setIdentity();

  const BodyReport one = Study(turned).body.back();
  const BodyReport other = Study(baked).body.back();
  EXPECT_GT(one.velocity.norm(), 0.01);
  EXPECT_LT((other.velocity - one.velocity).norm(), 0.01 * one.velocity.norm());
  // The two surface meshes differ, since round-off decides where they are cut. Its corners are 2.4 mm from its centre.
  EXPECT_LT(2.4 * mm * (other.angular_velocity - one.angular_velocity).norm(), 0.03 * one.velocity.norm());
  EXPECT_LT((other.rotation * turned.bodies[0].rotation).angularDistance(one.rotation), 0.005);
}

}  // namespace
}  // namespace meniscus
