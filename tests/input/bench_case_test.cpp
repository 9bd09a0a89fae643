#include <fmt/format.h>
#include <gtest/gtest.h>

#include "meniscus/core/error.hpp"
#include "meniscus/input/case_file.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

class BenchCase : public ScratchTest {
 protected:
  CaseFile parse(const std::vector<std::string>& overrides) const {
    return parse_case(R"(domain: {size: [8 mm, 8 mm, 8 mm], spacing: 0.5 mm, sides: {x_min: {kind: mirror}}}
bodies:
  - {name: ball, shape: {sphere: {radius: 1 mm}}, density: 400, position: [2 mm, 2 mm, 2 mm], lock: [z]}
  - {name: needle, shape: {cylinder: {radius: 1 mm, length: 2 mm}}, position: [4 mm, 4 mm, 7 mm], lock: all}
time: {end: 1})",
                      scratch / "case.yaml", ranks, overrides);
  }

  void expect_refusal(const std::vector<std::string>& overrides, const std::string& message) const {
    EXPECT_PRED2(contains, message_of<InputError>([&] { parse(overrides); }), message);
  }
};

TEST_F(BenchCase, GravityInTimeIsAPullDownwardOrAVector) {
  write_text(scratch / "pull.csv", "0,1\n1,3\n");
  write_text(scratch / "tilt.csv", "0,0,0,-2\n1,2,0,-2\n");
  write_text(scratch / "log.csv", "t,az,volts,ax,ay\n0,-2,5,0,0\n1,-2,5,2,0\n");
  const std::pair<std::string, double> forms[] = {
      {"{amplitude: 2, frequency: 0.5 Hz}", 0.0},
      {"{mean: [0, 0, -2], amplitude: [1, 0, 0], frequency: 0.5 Hz}", 1.0},
      {"{at: [0, 1], value: [1, 3]}", 0.0},
      {"{at: [0, 1], value: [[0, 0, -2], [2, 0, -2]]}", 1.0},
      {"{file: pull.csv}", 0.0},
      {"{file: tilt.csv}", 1.0},
      {"{file: log.csv, column: [ax, ay, az]}", 1.0},
  };
  for (const auto& [form, sideways] : forms) {
    const std::string saved = parse({"gravity=" + form}).text;
    EXPECT_EQ(parse_case(saved, "case.yaml", ranks).setup.gravity(0.5), Vec3(sideways, 0.0, -2.0)) << form;
  }
}

TEST_F(BenchCase, SoapAndAirAreReadBackAsTheyWereSaved) {
  const std::string saved =
      parse({"surfactant={law: Linear, elasticity: 20 dyn/cm, decay: 6 /min, patches: [{center: [0, 0, 0], radius: 1 "
             "mm, coverage: 1}]}",
             "air={pressure: 2 bar}",
             "initial=[{pool: {level: 4 mm}}, {bubble: {shape: {sphere: {radius: 1 mm}}, position: [0, 0, 0]}}]",
             "bodies.0.releases={center: [0, 0, 0], radius: 1 mm, coverage: {at: [0, 1], value: [0, 0.5]}}"})
          .text;
  const Case setup = parse_case(saved, "case.yaml", ranks).setup;
  const Surfactant soap = setup.surfactant.value_or(Surfactant());
  EXPECT_EQ(soap.law, Surfactant::Law::linear);
  EXPECT_DOUBLE_EQ(soap.least_tension, 0.0728 / 3.0);
  EXPECT_DOUBLE_EQ(soap.decay, 0.1);
  EXPECT_EQ(setup.air.pressure(0.0), 2e5);
  EXPECT_TRUE(setup.initial.at(1).is_bubble);
  EXPECT_EQ(setup.bodies[0].releases.value_or(Dab()).coverage(0.5), 0.25);
  EXPECT_FALSE(parse_case(parse({"air=None"}).text, "case.yaml", ranks).setup.air.can_be_trapped);
}

TEST_F(BenchCase, WrongSoapOrAirIsRefused) {
  const std::string bubble = "{bubble: {center: [0, 0, 0], radius: 1 mm}}";
  expect_refusal({"surfactant={elasticity: 20}"}, "write mN/m");
  expect_refusal({"surfactant={elasticity: 0.02, coverage: 50}"}, "at most 1");
  expect_refusal({"surfactant={elasticity: 0.02, least_tension: 0.08}"}, "under liquid.surface_tension");
  expect_refusal({"surfactant={elasticity: 0.02, patches: [{center: [1, 1, 1], radius: 1 mm, coverage: 1}]}"},
                 "outside the tank");
  expect_refusal({"bodies.0.releases={center: [0, 0, 0], radius: 1 mm, coverage: 1}"}, "nothing to release");
  expect_refusal({"air=off"}, "give none");
  expect_refusal({"air={exponent: 0.5}"}, "from 1 to 2");
  expect_refusal({"initial=[" + bubble + "]"}, "there is none");
  expect_refusal({"air=none", "initial=[{pool: {level: 4 mm}}, " + bubble + "]"}, "would collapse");
}

TEST_F(BenchCase, ANozzleKnowsItsCarrier) {
  const auto carrier = [&](const std::string& keys) {
    return parse({"nozzles=[{radius: 1 mm, discharge: 1 uL/s, " + keys + "}]"}).setup.nozzles.at(0).carrier;
  };
  EXPECT_EQ(carrier("center: [4 mm, 4 mm, 6 mm]"), SolidId::of_body(1));
  EXPECT_EQ(carrier("center: [0, 8 mm, 0], axis: [0, 0, 2]"), tank_floor);
  EXPECT_EQ(carrier("center: [0, 8 mm, 0], axis: [0, -1, 0]"), SolidId::upper_side(1));
}

TEST_F(BenchCase, FaultsOfDrivesAndProbesAreFound) {
  write_text(scratch / "stage.csv", "t,vx,vy\n0,0,0\n1,1,1\n");
  const std::pair<const char*, const char*> faults[] = {
      {"gravity={mean: -9.81, amplitude: 12, frequency: 1}", "drop the sign"},
      {"gravity={mean: 9.81, amplitude: [1, 0, 0], frequency: 1}", "gravity.mean: expected a list of 3"},
      {"bodies.0.velocity={amplitude: [0, 1, 1], frequency: 1}", "add y to lock"},
      {"bodies.0.angular_velocity={amplitude: [0, 0, 1], frequency: 1}", "add rz to lock"},
      {"bodies.1.velocity={file: stage.csv}", "stage.csv:2: beside its time this row has 2 of the 3"},
      {"bodies.0.torque=[0, 0, 1 mN]", "expected a torque"},
      {"bodies.0.spring={anchor: [0, 0, 0], stiffness: -1}", "stiffness: must not be negative"},
      {"probes=[{name: cut, section: {z: 1}}]", "the plane is outside the tank"},
      {"probes=[{name: cut, section: {x: 0, z: 0}}]", "exactly one of x, y, z"},
      {"probes=[{name: waist, neck: {y: [2 mm, 1 mm]}}]", "the lower one first"},
      {"probes=[{name: u, velocity: [0, 0, 0]}, {name: u_z, height: [0, 0]}]", "\"u_z\" is taken"},
  };
  for (const auto& [assignment, message] : faults) expect_refusal({assignment}, message);
  expect_refusal({"model=sph", "drains=[{min: [1, 1, 1], max: [2, 2, 2]}]"}, "the box is outside the tank");
}

TEST_F(BenchCase, AMembraneNozzleLiesFlatOnAWallOrADrivenBody) {
  const std::pair<std::string, const char*> faults[] = {
      {"center: [4 mm, 4 mm, 5.9 mm], radius: 0.5 mm", "center: lies on no wall"},
      {"center: [2 mm, 2 mm, 1 mm], radius: 0.01 mm", "center: lies on no wall"},
      {"center: [0, 4 mm, 4 mm], axis: [1, 0, 0], radius: 0.5 mm", "center: lies on no wall"},
      {"center: [4 mm, 4 mm, 6 mm], radius: 1.1 mm", "does not lie flat on body \"needle\""},
      {"center: [4 mm, 4 mm, 0], radius: 1 mm", "must point out of the tank's floor, along [0, 0, 1]"},
      {"center: [4 mm, 4 mm, 6 mm], radius: 1 mm, pressure: 1", "either a discharge or a pressure"},
  };
  for (const auto& [keys, message] : faults) expect_refusal({"nozzles=[{discharge: 1 uL/s, " + keys + "}]"}, message);
}

// A cap of height h on a ball of radius R holds pi h^2 (R - h / 3).
TEST_F(BenchCase, ADropHasItsVolumeInsideTheTankAndOutsideTheSolids) {
  constexpr double mm = 1e-3;
  const auto radius = [&](const std::string& center, double microlitres) {
    const CaseFile file =
        parse({fmt::format("initial=[{{drop: {{center: {}, volume: {} uL}}}}]", center, microlitres)});
    return std::get<Drop>(file.setup.initial.at(0).shape).radius / mm;
  };
  EXPECT_NEAR(radius("[6 mm, 6 mm, 3 mm]", 4.0 / 3.0 * pi), 1.0, 1e-14);
  EXPECT_NEAR(radius("[0, 8 mm, 0]", pi / 6.0), 1.0, 1e-3);
  EXPECT_NEAR(radius("[6 mm, 6 mm, -0.5 mm]", pi * 0.25 * (1.0 - 0.5 / 3.0)), 1.0, 1e-3);
  EXPECT_NEAR(radius("[2 mm, 2 mm, 2 mm]", 4.0 / 3.0 * pi * (cube(1.5) - 1.0)), 1.5, 1e-3);
}

TEST_F(BenchCase, FaultsOfShapesAreFound) {
  const std::pair<const char*, const char*> faults[] = {
      {"initial=[{drop: {center: [0, 0, 0], volume: 2}}]", "volume: the tank has no room"},
      {"initial=[{drop: {center: [4, 4, 4], volume: 2 uL}}]", "center: the drop is outside the tank"},
      {"initial=[{drop: {center: [0, 0, 0], volume: 2 uL, radius: 1 mm}}]", "either a radius or a volume"},
      {"initial=[{region: {shape: {sphere: {radius: 1 mm}}, position: [4, 4, 4]}}]", "outside the tank"},
      {"initial=[{region: {shape: {sphere: {radius: 1}}, position: [0, 0, 0]}}]", "swallows the tank"},
      {"bodies.1.shape={tube: {inner_radius: 1 mm, outer_radius: 1 mm, length: 1 mm}}", "outer_radius: must be more"},
      {"bodies.1.shape={torus: {radius: 1 mm, wire_radius: 1 mm}}", "wire_radius: must be less"},
      {"bodies.1.shape={lathe: {profile: [[0, 0], [-1, 0], [0, 1]]}}", "profile.1.0: must not be negative"},
      {"bodies.1.shape={lathe: {profile: [[0, 0], [1, 1], [1, 0], [0, 1]]}}", "profile: the outline meets itself"},
  };
  for (const auto& [assignment, message] : faults) expect_refusal({assignment}, message);
}

}  // namespace
}  // namespace meniscus
