#include "support/study.hpp"

namespace meniscus {
namespace {

// It swings as fast as the grid's shortest wave, which gets fewer steps.
TEST(AutomaticStep, FollowsABodyOnASpringHoweverCoarseTheGrid) {
  const double mass = 2e-3;
  const double omega = 500.0;
  const Study study(fmt::format(R"(
gravity: 0
domain: {{size: [12 mm, 12 mm, 24 mm], spacing: 2 mm}}
initial: [{{pool: {{level: 5 mm}}}}]
bodies: [{{name: bob, shape: {{sphere: {{radius: 2 mm}}}}, mass: {}, position: [6 mm, 6 mm, 17 mm],
          spring: {{anchor: [6 mm, 6 mm, 16 mm], stiffness: {}}}}}]
time: {{end: 40 ms}})",
                                mass, mass * square(omega)));
  Series heights;
  for (const BodyReport& bob : study.body) heights.push_back(bob.position.z());
  EXPECT_NEAR(fitted_rate(study.time, heights).imag() / omega, 1.0, 0.005);
}

TEST(AutomaticStep, SoonForgetsTheStartOfACreep) {
  const std::string drop = R"(
liquid: {viscosity: 1}
domain: {size: [3 mm, 3 mm, 2 mm], spacing: 0.25 mm, walls: {slip: true}, floor: {contact_angle: 60, slip: true}}
initial: [{drop: {center: [0, 0, 0], radius: 1.6 mm}}]
)";
  const Study automatic(drop + "time: {end: 60 ms}");
  const Study fine(drop + "time: {end: 60 ms, step: 0.5 ms}");
  EXPECT_LT(automatic.time.size(), 60U);
  EXPECT_NEAR(automatic.last("com_z"), fine.last("com_z"), 0.005 * (fine.first("com_z") - fine.last("com_z")));
}

// The half drop leaves the layers that were stored at first, and comes back.
TEST(TallTanks, LetADropFlyUpASlipperyWallAndBack) {
  const Study study(R"(
domain: {size: [4 mm, 2.4 mm, 16 mm], spacing: 0.4 mm, walls: {slip: true}}
initial: [{drop: {center: [2 mm, 0, 2 mm], radius: 1.4 mm, velocity: [0, 0, 0.45]}}]
time: {end: 85 ms})");
  for (std::size_t i = 0; i < study.time.size(); ++i) {
    const double t = study.time[i];
    EXPECT_NEAR(study.columns.at("com_z")[i], 2 * mm + 0.45 * t - 0.5 * g * t * t, 0.1 * mm) << t;
  }
  EXPECT_LT(study.volume_drift(), 1e-9);
}

TEST(Streams, CarryALineOnASlipperyFloorAlongItself) {
  Simulation simulation(case_of(R"(
gravity: 0
domain: {size: [12 mm, 4 mm, 2 mm], spacing: 0.25 mm, floor: {slip: true}}
initial: [{drop: {center: [2 mm, 2 mm, 0], radius: 1.2 mm, velocity: [2, 0, 0]}}]
time: {end: 3 ms, step: 0.1 ms})",
                                Communicator::self()),
                        Communicator::self());
  for (simulation.start(); !simulation.is_finished();) simulation.step();
  const std::vector<Frame> frames = simulation.frames();
  const auto& surface = std::get<MeshFrame>(frames.front().data);
  int on_flanks = 0;
  for (std::size_t v = 0; v < surface.points.size(); ++v) {
    if (surface.points[v].z() > 0.0 || std::abs(surface.points[v].y() - 2 * mm) < 1.1 * mm) continue;
    ++on_flanks;
    EXPECT_NEAR(surface.point_data[0].values[3 * v], 2.0, 0.1);
  }
  EXPECT_GT(on_flanks, 3);
}

}  // namespace
}  // namespace meniscus
