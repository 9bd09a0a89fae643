// Contact lines on curved solids, on solids that hold them, and at sharp edges.

#include "membrane/solids.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

const std::string weightless = "gravity: 0\nliquid: {viscosity: 0.05}\n";
const std::string settled = "time: {end: 0, settle: true}\n";

/// The contact angle of a spherical cap on a plane, from its base and its volume.
double cap_angle(const Study& study) {
  const double compactness = square(study.last("volume")) / cube(study.last("wetted_area"));
  const auto of_cap = [](double angle) {
    const double height = std::tan(0.5 * angle);  // on a base of unit radius
    return square(pi * height * (3.0 + square(height)) / 6.0) / cube(pi);
  };
  return root_of([&](double angle) { return of_cap(angle) - compactness; }, 0.0, pi);
}

/// Half a drop, which starts at 90 degrees.
std::string drop_on_floor(const std::string& angle) {
  return fmt::format(R"(
domain: {{size: [3.6 mm, 3.6 mm, 2 mm], spacing: 0.2 mm, floor: {{contact_angle: {}, slip: true}}}}
initial: [{{drop: {{center: [1.8 mm, 1.8 mm, 0], radius: 1 mm}}}}]
)",
                     angle);
}

TEST(Lines, TakeTheExactCapOnAFixedSphere) {
  constexpr double a = 1.0 * mm;
  for (const double angle : {30.0, 90.0, 150.0}) {
    const Study study(weightless + settled +
                      fmt::format(R"(
domain: {{size: [4 mm, 4 mm, 5 mm], spacing: 0.125 mm}}
initial: [{{drop: {{center: [2 mm, 2 mm, 3 mm], radius: 0.8 mm}}}}]
bodies:
  - {{name: ball, shape: {{sphere: {{radius: 1 mm}}}}, contact_angle: {}, position: [2 mm, 2 mm, 1.6 mm], lock: all}}
)",
                                  angle));
    // The drop lies between a cap of the solid and one of a ball, on the same circle.
    const double wet_height = study.last("wetted_area") / (2.0 * pi * a);
    const double circle = wet_height * (2.0 * a - wet_height);  // its radius, squared
    const auto cap = [&](double height) { return pi * height * (3.0 * circle + square(height)) / 6.0; };
    const double height =
        root_of([&](double h) { return cap(h) - cap(wet_height) - study.last("volume"); }, 0.0, 4 * mm);
    const double slopes = 2.0 * (std::atan(height / std::sqrt(circle)) - std::atan(wet_height / std::sqrt(circle)));
    EXPECT_NEAR(slopes / degree, angle, 1.5);
    EXPECT_NEAR(study.last("surface_area") / (pi * (circle + square(height))), 1.0, 0.01) << angle;
  }
}

TEST(Lines, StopAtTheAdvancingAngleOrAtTheRecedingOne) {
  for (const std::string& time : {settled, std::string("time: {end: 30 ms, step: 1 ms}")}) {
    const auto angle_left = [&](const std::string& angles) {
      return cap_angle(Study("gravity: 0\nliquid: {viscosity: 0.2}\n" + drop_on_floor(angles) + time)) / degree;
    };
    EXPECT_NEAR(angle_left("{advancing: 65, receding: 30}"), 65.0, 2.0) << time;
    EXPECT_NEAR(angle_left("{advancing: 150, receding: 115}"), 115.0, 2.0) << time;
  }
}

TEST(Lines, StayPutBetweenTheTwoAnglesAndWhenPinned) {
  for (const char* angles : {"{advancing: 150, receding: 50}", "pinned"}) {
    const Study study("gravity: [20, 0, -20]\nliquid: {viscosity: 0.05}\ntime: {end: 10 ms}" + drop_on_floor(angles));
    EXPECT_NEAR(study.last("wetted_area") / study.first("wetted_area"), 1.0, 1e-6) << angles;
    EXPECT_GT(study.last("com_x") - study.first("com_x"), 0.02 * mm) << angles;
  }
}

TEST(Lines, FollowAnAngleThatChangesInTime) {
  const Study study("gravity: 0\nliquid: {viscosity: 0.2}\ntime: {end: 40 ms, step: 1 ms}" +
                    drop_on_floor("{advancing: 140, receding: {at: [0, 10 ms], value: [60, 120]}}"));
  EXPECT_NEAR(study.columns.at("wetted_area")[4] / study.first("wetted_area"), 1.0, 1e-6);
  EXPECT_NEAR(cap_angle(study) / degree, 120.0, 2.0);
}

// Wilhelmy: a rod that is pushed in or drawn out feels sigma cos(theta) on each length of its girth.
TEST(Lines, PullARodWithTheAngleOfTheWayThatItMoves) {
  for (const auto& [speed, angle] : {std::pair(-0.01, 115.0), {0.01, 60.0}}) {
    const Study study(fmt::format(R"(
gravity: 0
liquid: {{viscosity: 0.01}}
domain: {{size: [4 mm, 4 mm, 6 mm], spacing: 0.5 mm, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 3.1 mm}}}}]
bodies:
  - name: rod
    shape: {{cylinder: {{radius: 0.8 mm, length: 4 mm}}}}
    contact_angle: {{advancing: 115, receding: 60}}
    position: [2 mm, 2 mm, 3.4 mm]
    velocity: [0, 0, {}]
    lock: all
time: {{end: 70 ms, step: 2.5 ms}})",
                                  speed));
    // The curved surface also sets the pressure on the rod's end, by the balance of the whole surface.
    const double end_area = pi * square(0.8 * mm);
    const double pull = sigma * std::cos(angle * degree) * 2.0 * pi * 0.8 * mm;
    EXPECT_NEAR(-study.body.back().force.z() / (pull * (1.0 + end_area / (16 * mm * mm - end_area))), 1.0, 0.08);
  }
}

TEST(Lines, TurnWithASphereThatPinsThem) {
  const auto torque = [](const char* angle) {
    return Study(pool(6 * mm, 0.5 * mm) + fmt::format(R"(
liquid: {{viscosity: 0}}
bodies:
  - name: ball
    shape: {{sphere: {{radius: 1 mm}}}}
    contact_angle: {}
    position: [3 mm, 3 mm, 5.07 mm]
    angular_velocity: [0, 2, 0]
    lock: all
time: {{end: 0.1, step: 10 ms}})",
                                                      angle))
        .body.back()
        .torque.y();
  };
  // A pinned circle that is tilted by a small angle has the stiffness pi sigma R^2 (1 + 1), less what gravity and the
  // walls change: the surface leaves it as 1 / r, and the line itself has turned.
  const double stiffness = 2.0 * pi * sigma * mm * mm;
  EXPECT_NEAR(-torque("pinned") / (0.2 * stiffness), 1.0, 0.15);
  EXPECT_NEAR(torque("90") / (0.2 * stiffness), 0.0, 0.01);
}

// Gibbs: on an edge of 90 degrees a line rests at any angle from theta to theta + 90.
TEST(Lines, HoldOnASharpEdgeUpToGibbssAngle) {
  constexpr double base = 0.8 * mm;
  const auto drop_on_post = [&](double apparent) {
    const double height = base * std::tan(0.5 * apparent * degree);
    const double radius = std::cbrt(height * (3.0 * square(base) + square(height)) / 8.0);
    return Study(weightless + settled +
                 fmt::format(R"(
domain: {{size: [3.6 mm, 3.6 mm, 5.4 mm], spacing: 0.15 mm}}
initial: [{{drop: {{center: [1.8 mm, 1.8 mm, {}], radius: {}}}}}]
bodies:
  - name: post
    shape: {{cylinder: {{radius: 0.8 mm, length: 3 mm}}}}
    contact_angle: 40
    position: [1.8 mm, 1.8 mm, 1.6 mm]
    lock: all
)",
                             3.1 * mm + 0.9 * radius, radius));
  };
  for (const double apparent : {60.0, 125.0}) {
    const Study held = drop_on_post(apparent);
    EXPECT_GT(held.last("min_z"), 3.1 * mm - 0.005 * mm) << apparent;  // the edge is rounded by that much
    EXPECT_NEAR((held.last("max_z") - 3.1 * mm) / (base * std::tan(0.5 * apparent * degree)), 1.0, 0.02) << apparent;
  }
  EXPECT_LT(drop_on_post(135.0).last("min_z"), 2.9 * mm);
}

/// Ground of 20 by 20 pixels, which climbs along x from 0.25 mm.
void add_ramp(Case& setup, double rise_per_pixel) {
  std::vector<double> heights;
  for (int pixel = 0; pixel < 400; ++pixel) heights.push_back(0.25 * mm + rise_per_pixel * (pixel % 20));
  setup.domain.terrain = std::make_shared<Terrain>(setup.domain.bounds(), 20, heights);
}

TEST(Lines, TakeTheirAngleOnSlopingGround) {
  Case setup = case_of(weightless + settled + R"(
domain: {size: [4 mm, 4 mm, 3.6 mm], spacing: 0.2 mm, floor: {contact_angle: 70}}
initial: [{drop: {center: [2 mm, 2 mm, 1.2 mm], radius: 0.9 mm}}]
probes: [{name: dry, height: [3.8 mm, 0.2 mm]}])");
  add_ramp(setup, 0.08 * mm);
  const Study study(setup);
  EXPECT_NEAR(cap_angle(study) / degree, 70.0, 1.5);
  EXPECT_NEAR(study.probe.back(), 0.21 * mm + 0.4 * 3.8 * mm, 0.01 * mm);
}

// From a point over rising ground, or under falling ground, the nearest point of it lies beyond the wall.
TEST(Lines, StayInTheTankWhereTheGroundSlopesAtAWall) {
  for (const double rise : {0.1 * mm, -0.01 * mm}) {
    Case setup = case_of("domain: {size: [4 mm, 4 mm, 4 mm], spacing: 0.4 mm}\ntime: {end: 0}");
    add_ramp(setup, rise);
    const Terrain& ground = *setup.domain.terrain;
    const Bounds tank = setup.domain.bounds();
    Vertex vertex;
    vertex.position = {3.999 * mm, 2 * mm, ground.height(4 * mm, 2 * mm) + 3.0 * rise};
    ASSERT_GT(ground.nearest(vertex.position).point.x(), tank.max().x());
    Contact contact;
    contact.add(tank_floor);
    const std::vector<RigidBody> none;
    membrane::Solids(setup, none).place(vertex, contact);
    EXPECT_LE(vertex.position.x(), tank.max().x());
    EXPECT_NEAR(vertex.position.z(), ground.height(vertex.position.x(), vertex.position.y()), 1e-12);
  }
}

}  // namespace
}  // namespace meniscus
