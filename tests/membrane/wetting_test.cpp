// Contact lines in motion: at any angle, through corners, and at a speed that the grid does not set.

#include "meniscus/core/error.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

/// Nothing drives these scenes, and the guard should have nothing to do.
void expect_quiet(const Study& study) {
  EXPECT_LT(study.energy_regained() / (sigma * study.first("surface_area")), 0.01);
  EXPECT_LE(study.last("rejected_steps"), 0.01 * static_cast<double>(study.time.size()));
  EXPECT_LT(study.volume_drift(), 1e-9);
}

TEST(Wetting, WaterBetweenWallsOfAnyAngleMakesNoEnergy) {
  for (const int angle : {0, 160, 180}) {
    SCOPED_TRACE(angle);
    expect_quiet(Study(fmt::format(R"(
domain: {{size: [5 mm, 5 mm, 6 mm], spacing: 0.5 mm, walls: {{contact_angle: {}, slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 2.1 mm}}}}]
time: {{end: 20 ms}})",
                                   angle)));
  }
}

TEST(Wetting, AFilmRunsOverAnEdgeAndMakesNoEnergyAtAnyStep) {
  for (const char* step : {"auto", "0.04 ms"}) {
    SCOPED_TRACE(step);
    expect_quiet(Study(fmt::format(R"(
domain: {{size: [6 mm, 6 mm, 6 mm], spacing: 0.5 mm}}
initial: [{{drop: {{center: [2.9 mm, 3 mm, 3.1 mm], radius: 1.6 mm}}}}]
bodies: [{{name: block, shape: {{box: {{size: [3.6 mm, 3.6 mm, 2 mm]}}}}, position: [3 mm, 3 mm, 1 mm], lock: all, contact_angle: 5}}]
time: {{end: 15 ms, step: {}}})",
                                   step)));
  }
}

// The faces on which the blocks lie are dry, so the wet area is that of the flanks.
TEST(Wetting, BlocksThatLieFlushOnTheFloorAndOnEachOtherLeaveTheWaterStill) {
  const Study study(R"(
domain: {size: [6 mm, 6 mm, 5 mm], spacing: 0.5 mm}
initial: [{pool: {level: 2.6 mm}}]
bodies:
  - {name: base, shape: {box: {size: [4 mm, 4 mm, 1.5 mm]}}, position: [3 mm, 3 mm, 0.75 mm], lock: all}
  - {name: post, shape: {cylinder: {radius: 1 mm, length: 2.5 mm}}, position: [3 mm, 3 mm, 2.75 mm], lock: all}
time: {end: 3 ms, settle: true})");
  EXPECT_LT(study.most("max_speed"), 1e-3);
  EXPECT_NEAR(study.body_column("wetted_area") / ((4 * 4 * 1.5 + 16 - pi) * mm * mm), 1.0, 0.05);
}

// It ends as a flat layer between the walls.
TEST(Wetting, ALinePassesFromTheFloorOntoAWall) {
  const Study study(R"(
liquid: {viscosity: 0.02}
domain: {size: [4 mm, 1 mm, 4 mm], spacing: 0.25 mm, walls: {slip: true}, floor: {contact_angle: 15, slip: true}}
initial: [{box: {min: [0, 0, 0], max: [3 mm, 1 mm, 1 mm]}}]
probes: [{name: far, height: [4 mm, 0.5 mm]}]
time: {end: 0.1 s})");
  EXPECT_NEAR(study.probe.back(), 0.75 * mm, 0.01 * mm);
  expect_quiet(study);
}

TEST(Wetting, ALineLeavesAWallForAFloorThatShedsIt) {
  const Study study(R"(
gravity: 0
liquid: {viscosity: 0.05}
domain: {size: [4 mm, 1 mm, 4 mm], spacing: 0.25 mm, walls: {slip: true}, floor: {slip: true},
         sides: {x_max: {contact_angle: 170}}}
initial: [{pool: {level: 0.6 mm}}]
time: {end: 0.1 s})");
  const double radius = std::sqrt(4.0 * 4.0 * 0.6 / pi) * mm;  // of a quarter of a cylinder
  EXPECT_NEAR(study.last("max_x") / radius, 1.0, 0.02);
  expect_quiet(study);
}

/// The time in which a quarter of a drop of oil spreads from 1.15 mm to 1.3 mm.
double spreading_time(double spacing, const std::string& floor) {
  const Study study(fmt::format(R"(
gravity: 0
liquid: {{viscosity: 1, surface_tension: 0.02}}
domain: {{size: [1.6 mm, 1.6 mm, 1.2 mm], spacing: {}, walls: {{slip: true}}, floor: {{contact_angle: 30, {}}}}}
initial: [{{drop: {{center: [0, 0, 0], radius: 1 mm}}}}]
time: {{end: 1.1, step: 25 ms}})",
                                spacing, floor));
  const Series& radius = study.columns.at("max_x");
  const auto time_at = [&](double wanted) {
    const std::size_t i =
        std::min<std::size_t>(std::ranges::lower_bound(radius, wanted) - radius.begin(), radius.size() - 1);
    return std::lerp(study.time[i - 1], study.time[i], (wanted - radius[i - 1]) / (radius[i] - radius[i - 1]));
  };
  return time_at(1.3 * mm) - time_at(1.15 * mm);
}

/// The integral over that way of dR / drive(apparent angle), for a spherical cap.
template <class Drive>
double over_the_way(Drive drive) {
  double sum = 0.0;
  for (int i = 0; i < 30; ++i) {
    const double radius = 1.15 + 0.005 * (i + 0.5);
    const double half = root_of([&](double t) { return cube(radius) * t * (3.0 + t * t) - 4.0; }, 0.0, 2.0);
    sum += 0.005 * mm / drive(2.0 * std::atan(half));
  }
  return sum;
}

// Cox: mu U ln(x / l) = sigma (g(apparent) - g(theta)), so a hundredfold l takes a known time off, on any grid.
TEST(Spreading, FollowsCoxsLawWhateverTheGrid) {
  const double per_logarithm = over_the_way([](double apparent) {
    double g_change = 0.0;
    const double step = (apparent - 30.0 * degree) / 50.0;
    for (int i = 0; i < 50; ++i) {
      const double theta = 30.0 * degree + (i + 0.5) * step;
      g_change += step * (theta - std::sin(theta) * std::cos(theta)) / (2.0 * std::sin(theta));
    }
    return 0.02 * g_change;
  });
  const double coarse = spreading_time(0.1 * mm, "microscopic_length: 10 nm");
  EXPECT_NEAR(spreading_time(0.05 * mm, "microscopic_length: 10 nm") / coarse, 1.0, 0.025);
  EXPECT_NEAR((coarse - spreading_time(0.1 * mm, "slip_length: 1 um")) / (per_logarithm * std::log(100.0)), 1.0, 0.08);
}

TEST(Spreading, IsSlowedByTheLinesOwnFriction) {
  const double per_friction =
      over_the_way([](double apparent) { return 0.02 * (std::cos(30.0 * degree) - std::cos(apparent)); });
  const double more = spreading_time(0.2 * mm, "slip: true, line_friction: 30") -
                      spreading_time(0.2 * mm, "slip: true, line_friction: 15");
  EXPECT_NEAR(more / (15.0 * per_friction), 1.0, 0.05);
}

// Navier: a film of depth h flows in proportion to h / 3 + lambda.
TEST(Slipping, ALengthSpeedsUpALevellingFilm) {
  const auto drift = [](double length) {
    const Study study(fmt::format(R"(
liquid: {{viscosity: 1, surface_tension: 0}}
domain: {{size: [40 mm, 0.5 mm, 1.5 mm], spacing: 0.25 mm, walls: {{slip: true}}, floor: {{slip_length: {}}}}}
initial: [{{pool: {{level: 1.02 mm, wave: {{amplitude: 0.02 mm, mode: [1, 0]}}}}}}]
time: {{end: 0.2, step: 0.05}})",
                                  length));
    return study.last("com_x") - study.first("com_x");
  };
  EXPECT_NEAR(drift(0.68 * mm) / drift(0.0), 3.0, 0.15);
}

TEST(Repelling, AFloorOnlyPushesAndAQuarterOfADropDoesWhatTheWholeDoes) {
  const auto bounce = [](double width, double middle) {
    return Study(fmt::format(R"(
gravity: 0
liquid: {{viscosity: 0.1}}
air: {{viscosity: 0}}
domain: {{size: [{0}, {0}, 3 mm], spacing: 0.25 mm, floor: {{contact_angle: 180}}, sides: {{x_min: {{kind: mirror}}, y_min: {{kind: mirror}}}}}}
initial: [{{drop: {{center: [{1}, {1}, 1.05 mm], radius: 1 mm, velocity: [0, 0, -0.2]}}}}]
time: {{end: 12 ms, step: 0.2 ms}})",
                             width, middle));
  };
  const Study whole = bounce(3.5 * mm, 1.75 * mm);
  const Study quarter = bounce(1.75 * mm, 0.0);
  EXPECT_EQ(whole.most("wetted_area"), 0.0);
  EXPECT_GT(whole.last("min_z"), 0.05 * mm);
  const auto speed = [](const Study& study, std::size_t step) {
    return (study.columns.at("com_z")[step] - study.columns.at("com_z")[step - 5]) /
           (study.time[step] - study.time[step - 5]);
  };
  double fastest = 0.0;
  for (std::size_t step = 5; step < whole.time.size(); ++step) fastest = std::max(fastest, speed(whole, step));
  EXPECT_NEAR(speed(whole, whole.time.size() - 1) / fastest, 1.0, 0.03);
  EXPECT_NEAR(speed(quarter, quarter.time.size() - 1) / fastest, 1.0, 0.05);
}

// Gabbard et al. (2025), figure 5, at We = 0.193 and Oh = 0.0304. Their simulation resolves the air, and gives 0.831.
TEST(Repelling, TheFilmOfAirTakesItsShareOfARebound) {
  const auto bounce = [](double air) {
    return Study(fmt::format(R"(
liquid: {{density: 960, surface_tension: 0.0205, viscosity: 1.92 mPa s}}
air: {{viscosity: {}}}
domain: {{size: [0.35 mm, 0.35 mm, 0.6 mm], spacing: 25 um, walls: {{slip: true}}, floor: {{contact_angle: 180}}}}
initial: [{{drop: {{center: [0, 0, 0.213 mm], radius: 0.203 mm, velocity: [0, 0, -0.1425]}}}}]
time: {{end: 2.4 ms}})",
                             air));
  };
  const auto restitution = [](const Study& study) {
    const Series& height = study.columns.at("com_z");
    const std::size_t last = height.size() - 1;
    const double speed = (height[last] - height[last - 4]) / (study.time[last] - study.time[last - 4]);
    return std::sqrt(square(speed) + 2.0 * g * (height[last - 2] - 0.207 * mm)) / 0.1425;
  };
  const Study in_air = bounce(1.8e-5);
  EXPECT_NEAR(restitution(in_air), 0.831, 0.035);
  EXPECT_GT(restitution(bounce(0.0)), restitution(in_air) + 0.02);
  EXPECT_NEAR(in_air.last("dissipated") / (in_air.energy_less_work().front() - in_air.energy_less_work().back()), 1.0,
              0.05);
}

// The surface slides over the ball and off its facets, so few of its vertices ever touch.
TEST(Repelling, ABallFeelsAllThatItDoesToABath) {
  const Study study(R"(
domain: {size: [5 mm, 5 mm, 6 mm], spacing: 0.4 mm, refine: [{x: [0, 1 mm], y: [0, 1 mm], z: [3 mm, 4 mm], spacing: 0.25 mm}],
         walls: {slip: true}, sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}}
initial: [{pool: {level: 4.1 mm}}]
bodies: [{name: ball, shape: {sphere: {radius: 0.83 mm}}, density: 1200, contact_angle: 180, position: [0, 0, 4.95 mm], velocity: [0, 0, -0.34]}]
time: {end: 7 ms})");
  const double first = study.energy_less_work().front();
  const double of_ball = 0.25 * 0.5 * 1200.0 * 4.0 / 3.0 * pi * cube(0.83 * mm) * square(0.34);
  EXPECT_GT(study.body.back().velocity.z(), 0.0);
  EXPECT_LT(study.energy_regained(), 0.01 * of_ball);
  EXPECT_NEAR(first - study.energy_less_work().back(), study.last("dissipated"), 0.1 * of_ball);
  EXPECT_EQ(study.last("rejected_steps"), 0.0);
  for (const BodyReport& ball : study.body) EXPECT_LT(ball.force.z(), 2.0 * pi * 0.83 * mm * sigma);
}

TEST(Spanning, ACylinderThroughTwoSlippingWallsFloatsAsInAPlaneProblem) {
  for (const double length : {2 * mm, 5 * mm}) {
    const Study study(fmt::format(R"(
liquid: {{surface_tension: 0}}
domain: {{size: [12 mm, 2 mm, 8 mm], spacing: 0.5 mm, walls: {{slip: true}}}}
initial: [{{pool: {{level: 4.1 mm}}}}]
bodies:
  - {{name: rod, shape: {{cylinder: {{radius: 2 mm, length: {}}}}}, rotation: {{axis: [1, 0, 0], angle: 90}},
     density: 500, position: [6 mm, 1 mm, 4.5 mm]}}
time: {{end: 0, settle: true}})",
                                  length));
    EXPECT_NEAR(study.body.back().position.z(), study.last("max_z"), 0.03 * mm) << length;  // half of it is under
  }
}

TEST(Settling, SaysThatTooHeavyADropHasNoEquilibrium) {
  try {
    const Study study(R"(
domain: {size: [3 mm, 3 mm, 12 mm], spacing: 0.3 mm, walls: {slip: true}}
initial: [{drop: {center: [0, 0, 8.1 mm], radius: 2.1 mm}}]
bodies: [{name: needle, shape: {cylinder: {radius: 0.8 mm, length: 4 mm}}, position: [0, 0, 12 mm], lock: all}]
time: {end: 0, settle: true})");
    ADD_FAILURE() << "it settled";
  } catch (const RunError& error) {
    EXPECT_NE(std::string(error.what()).find("no equilibrium: a drop"), std::string::npos) << error.what();
  }
}

TEST(Settling, LeavesADropStillInAWettableCorner) {
  const Study study(R"(
domain: {size: [6 mm, 6 mm, 6 mm], spacing: 0.5 mm, walls: {contact_angle: 30, slip: true}, floor: {contact_angle: 80, slip: true}}
initial: [{drop: {center: [1 mm, 1 mm, 0.7 mm], radius: 2.5 mm}}]
time: {end: 5 ms, settle: true})");
  EXPECT_LT(study.most("max_speed"), 1e-4);
}

// The line jumps from one of the groove's edges to the next, late in the search.
TEST(Settling, LeavesAGroovedWheelStillFromAnyTilt) {
  for (const int tilt : {29, 31, 50}) {
    const Study study(pool(12 * mm, 0.5 * mm) + fmt::format(R"(
bodies:
  - name: wheel
    shape: {{lathe: {{profile: [[0, 0], [2.5 mm, 0], [2.5 mm, 0.7 mm], [1.5 mm, 0.7 mm], [1.5 mm, 1.2 mm],
                              [2.5 mm, 1.2 mm], [2.5 mm, 1.9 mm], [0, 1.9 mm]]}}}}
    density: 500
    position: [6 mm, 6 mm, 5 mm]
    rotation: {{axis: [1, 0, 0], angle: {}}}
time: {{end: 2 ms, settle: true}})",
                                                            tilt));
    EXPECT_LT(study.most("max_speed"), 1e-3) << tilt;
  }
}

TEST(Settling, LetsARoundBodyTiltEveryWay) {
  const Study study(pool(8 * mm, 0.5 * mm) + R"(
bodies:
  - {name: disc, shape: {cylinder: {radius: 1.6 mm, length: 0.8 mm}}, density: 500, position: [4 mm, 4 mm, 5.07 mm],
     rotation: {axis: [1, 0, 0], angle: 8}, torque: [30 nN m, 20 nN m, 0]}
time: {end: 0, settle: true})");
  EXPECT_NEAR(study.body.back().torque.x() / -30e-9, 1.0, 0.01);
  EXPECT_NEAR(study.body.back().torque.y() / -20e-9, 1.0, 0.01);
}

// Wilhelmy's pull, and Archimedes's push on the rod's end.
TEST(Reports, SplitARodsForceAndGiveItsLineAndItsAngle) {
  Simulation simulation(case_of(pool(10 * mm, 0.5 * mm) + R"(
bodies: [{name: rod, shape: {cylinder: {radius: 1 mm, length: 6 mm}}, contact_angle: 50, position: [5 mm, 5 mm, 6 mm], lock: all}]
time: {end: 0, settle: true})"),
                        Communicator::world());
  simulation.start();
  std::map<std::string, double> rod;
  for (const auto& [name, value] : simulation.report().bodies[0].more) rod[name] = value;
  EXPECT_NEAR(rod["line_length"] / (2.0 * pi * mm), 1.0, 0.01);
  EXPECT_NEAR(-rod["fz_capillary"] / (2.0 * pi * mm * sigma * std::cos(50 * degree)), 1.0, 0.01);
  EXPECT_EQ(rod["fz_viscous"], 0.0);

  // Young and Laplace: sigma kappa + rho g z is the same all over the free surface.
  const MeshFrame frame = std::get<MeshFrame>(simulation.frames().front().data);
  const double head = rod["fz_pressure"] / (pi * mm * mm) + rho * g * 3 * mm;
  for (std::size_t p = 0; p < frame.points.size(); ++p) {
    const double from_axis = (frame.points[p].head<2>() - Eigen::Vector2d(5 * mm, 5 * mm)).norm();
    const double curvature = frame.point_data[1].values[p];
    const double angle = frame.point_data[2].values[p];
    if (std::isnan(curvature)) continue;
    EXPECT_EQ(std::isnan(angle), from_axis > 1.001 * mm && (frame.points[p].head<2>().array() > 0.0).all() &&
                                     frame.points[p].head<2>().maxCoeff() < 10 * mm);
    if (std::isnan(angle)) {
      EXPECT_NEAR(sigma * curvature + rho * g * frame.points[p].z(), head, 0.1 * rho * g * 2 * mm);
    } else {
      EXPECT_NEAR(angle, from_axis < 1.001 * mm ? 50.0 : 90.0, 1.5);
    }
  }
}

TEST(Reports, ReadThePressureOnEveryFaceOfABody) {
  const Study study(pool(8 * mm, 0.5 * mm) + R"(
bodies: [{name: block, shape: {box: {size: [3 mm, 2 mm, 2 mm]}}, position: [4 mm, 4 mm, 2 mm], lock: all}]
probes:
  - {name: west, pressure: [2.5 mm, 4 mm, 2 mm]}
  - {name: east, pressure: [5.5 mm, 4 mm, 2 mm]}
  - {name: south, pressure: [4 mm, 3 mm, 2 mm]}
  - {name: inside, pressure: [4 mm, 4 mm, 2 mm]}
time: {end: 0})");
  for (int face = 0; face < 3; ++face)
    EXPECT_NEAR(study.probes.back()[face] / (rho * g * 3.07 * mm), 1.0, 0.02) << face;
  EXPECT_EQ(study.probes.back()[3], 0.0);
}

// A neck between viscous cylinders opens at about sigma / mu, whatever the step.
TEST(Viscous, NecksTakeFewStepsAndDoNotDependOnThem) {
  const auto neck = [](const char* step) {
    return Study(fmt::format(R"(
gravity: 0
liquid: {{viscosity: 10, surface_tension: 0.05}}
domain: {{size: [2.2 mm, 1.2 mm, 0.2 mm], spacing: 0.1 mm, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{jet: {{center: [0.98 mm, 0], radius: 1 mm}}}}]
time: {{end: 20 ms, step: {}}})",
                             step));
  };
  const Study automatic = neck("auto");
  const Study fine = neck("0.4 ms");
  EXPECT_LT(automatic.time.size(), 20);
  const auto opening = [](const Study& study) { return study.first("surface_area") - study.last("surface_area"); };
  EXPECT_NEAR(opening(automatic) / opening(fine), 1.0, 0.15);
}

}  // namespace
}  // namespace meniscus
