// Bodies that are pushed, jointed, or touch other solids.

#include "meniscus/geometry/terrain.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

const std::string dry_tank = "domain: {size: [40 mm, 40 mm, 40 mm], spacing: 10 mm}\n";

TEST(Forces, GiveTheImpulseOfTheirTable) {
  const Study study(dry_tank + R"(
gravity: 0
bodies:
  - name: ball
    shape: {sphere: {radius: 2 mm}}
    mass: 1 g
    position: [10 mm, 20 mm, 20 mm]
    force: {at: [0, 0.05, 0.1], value: [[0, 0, 0], [1 mN, 0, -2 mN], [0, 0, 0]]}
time: {end: 0.12, step: 1 ms})");
  EXPECT_TRUE(study.body.back().velocity.isApprox(Vec3(0.05, 0.0, -0.1), 1e-3));
  EXPECT_EQ(study.body.back().force.norm(), 0.0);
}

/// The speed after 0.05 s on a floor that slopes by 30 degrees.
double speed_down_slope(const std::string& shape, double friction) {
  const Study study(dry_tank + fmt::format(R"(
gravity: [4.905, 0, -8.4957]
bodies: [{{name: it, shape: {}, density: 2000, friction: {}, position: [8 mm, 20 mm, 2 mm]}}]
time: {{end: 0.05, step: 1 ms}})",
                                           shape, friction));
  return study.body.back().velocity.x();
}

TEST(Friction, HoldsABlockOrLetsItSlideAsCoulombSays) {
  const std::string block = "{box: {size: [10 mm, 8 mm, 4 mm]}}";
  EXPECT_NEAR(speed_down_slope(block, 0.0), 4.905 * 0.05, 1e-4);
  EXPECT_NEAR(speed_down_slope(block, 0.3), (4.905 - 0.3 * 8.4957) * 0.05, 1e-4);
  EXPECT_NEAR(speed_down_slope(block, 0.6), 0.0, 1e-7);
}

TEST(Friction, RollsABall) {
  EXPECT_NEAR(speed_down_slope("{sphere: {radius: 2 mm}}", 0.3), 5.0 / 7.0 * 4.905 * 0.05, 1e-4);
}

TEST(Contacts, LetAStackLandAndRestWithoutJitter) {
  const Study study(dry_tank + R"(
bodies:
  - {name: slab, shape: {box: {size: [16 mm, 14 mm, 4 mm]}}, density: 2000, position: [20 mm, 20 mm, 3 mm]}
  - name: disc
    shape: {cylinder: {radius: 5 mm, length: 3 mm}}
    density: 8000
    position: [21 mm, 20 mm, 8.5 mm]
    rotation: {axis: [1, 1, 0], angle: 8}
  - name: brick
    shape: {box: {size: [14 mm, 3 mm, 2 mm]}}
    density: 500
    position: [21 mm, 21 mm, 14 mm]
    rotation: {axis: [0, 0, 1], angle: 25}
time: {end: 0.3, step: 1 ms})");
  const std::array<double, 3> heights = {2 * mm, 5.5 * mm, 8 * mm};
  for (std::size_t b = 0; b < heights.size(); ++b) {
    EXPECT_NEAR(study.bodies.back()[b].position.z(), heights[b] + 0.1 * mm, 0.1 * mm) << b;  // each adds a skin
    for (std::size_t step = 200; step < study.time.size(); ++step) {
      EXPECT_LT(study.bodies[step][b].velocity.norm(), 1e-6) << b << " at step " << step;
    }
  }
}

// On the ground z = x^2 / 2c the centre of a ball of radius a follows a circle of radius c - a, near the bottom.
TEST(Contacts, RollABallToAndFroInAValley) {
  Case setup = case_of(dry_tank + R"(
bodies: [{name: ball, shape: {sphere: {radius: 2 mm}}, density: 2000, position: [22 mm, 20 mm, 3.1 mm]}]
time: {end: 0.9, step: 2 ms})");
  std::vector<double> heights;
  for (int pixel = 0; pixel < 160; ++pixel) heights.push_back(mm + square((pixel % 40 - 19.5) * mm) / (80 * mm));
  setup.domain.terrain = std::make_shared<Terrain>(setup.domain.bounds(), 40, heights);
  const Study study(setup);
  Series x;
  for (const BodyReport& body : study.body) x.push_back(body.position.x());
  const std::complex<double> rate = fitted_rate(study.time, x, 0.05);
  EXPECT_NEAR(rate.imag() / std::sqrt(5.0 / 7.0 * g / (38 * mm)), 1.0, 0.01);
  EXPECT_NEAR(rate.real(), 0.0, 0.1);
}

TEST(Contacts, LetTwoFloatingBallsMeetAndRest) {
  const Study study(R"(
liquid: {viscosity: 0.02}
domain: {size: [9 mm, 6 mm, 4.5 mm], spacing: 0.75 mm, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 3 mm}}]
bodies:
  - &ball {name: a, shape: {sphere: {radius: 1 mm}}, density: 3800, contact_angle: 120, position: [3.4 mm, 3 mm, 3 mm], lock: [y]}
  - {<<: *ball, name: b, position: [5.6 mm, 3 mm, 3 mm]}
time: {settle: true, end: 0.3, step: 10 ms})");
  for (std::size_t step = 20; step < study.time.size(); ++step) {
    const std::vector<BodyReport>& balls = study.bodies[step];
    EXPECT_NEAR((balls[0].position - balls[1].position).norm(), 2.02 * mm, 1e-5 * mm);
    EXPECT_LT(std::abs(balls[0].velocity.z()), 2e-5);
  }
}

TEST(Hinges, KeepTheMomentumAndTheAngularMomentumOfAJointedBody) {
  const Case setup = case_of(dry_tank + R"(
gravity: 0
bodies:
  - name: hand
    shape: {sphere: {radius: 1.5 mm}}
    density: 9000
    position: [28 mm, 23 mm, 20 mm]
    attach: {to: arm, anchor: [28 mm, 20 mm, 20 mm], axis: [1, 0, 1], angle: {at: [0.013, 0.1], value: [20, 200]}}
  - name: torso
    shape: {box: {size: [6 mm, 4 mm, 3 mm]}}
    density: 1000
    position: [18 mm, 20 mm, 20 mm]
    velocity: [0.01, 0, -0.02]
    angular_velocity: [2, 5, -3]
  - name: arm
    shape: {box: {size: [7 mm, 1 mm, 2 mm]}}
    density: 3000
    position: [24.5 mm, 20 mm, 20 mm]
    attach:
      to: torso
      anchor: [21 mm, 20 mm, 20 mm]
      axis: [0, 0, 1]
      angle: {at: [0, 0.02, 0.06], value: [0, 70, 0], repeat: true}
time: {end: 0.14, step: 0.5 ms})");
  const Study study(setup);
  // The momentum, the angular momentum about the centre of mass, and that centre.
  const auto totals = [&](const std::vector<BodyReport>& bodies) {
    double mass = 0.0;
    std::array<Vec3, 3> sums = {Vec3::Zero(), Vec3::Zero(), Vec3::Zero()};
    for (std::size_t b = 0; b < bodies.size(); ++b) {
      const Body& given = setup.bodies[b];
      const MassProperties& shape = given.shape->mass_properties();
      const Vec3 spin =
          bodies[b].rotation * (shape.inertia * (bodies[b].rotation.conjugate() * bodies[b].angular_velocity));
      mass += given.mass;
      sums[0] += given.mass * bodies[b].velocity;
      sums[1] += given.mass * (bodies[b].position.cross(bodies[b].velocity) + spin / shape.volume);
      sums[2] += given.mass * bodies[b].position;
    }
    return std::array<Vec3, 3>{sums[0] / mass, (sums[1] - sums[2].cross(sums[0]) / mass) / mass, sums[2] / mass};
  };
  const std::array<Vec3, 3> first = totals(study.bodies.front());
  Vec3 worst = Vec3::Zero();
  for (std::size_t step = 0; step < study.time.size(); ++step) {
    const std::array<Vec3, 3> now = totals(study.bodies[step]);
    worst = worst.cwiseMax(Vec3((now[0] - first[0]).norm(), (now[1] - first[1]).norm(),
                                (now[2] - first[2] - study.time[step] * first[0]).norm()));
  }
  EXPECT_LT(worst[0], 1e-6 * first[0].norm());
  EXPECT_LT(worst[1], 0.01 * first[1].norm());
  EXPECT_LT(worst[2], 0.01 * mm);

  const std::vector<BodyReport>& last = study.bodies.back();
  const Quaternion bend = last[1].rotation.conjugate() * last[2].rotation;
  EXPECT_LT(bend.angularDistance(Quaternion(Eigen::AngleAxisd(70 * degree, Vec3::UnitZ()))), 1e-9);
  EXPECT_LT((last[1].position + last[1].rotation * Vec3(3 * mm, 0, 0) - last[2].position -
             last[2].rotation * Vec3(-3.5 * mm, 0, 0))
                .norm(),
            1e-9 * mm);
}

}  // namespace
}  // namespace meniscus
