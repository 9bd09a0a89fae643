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

}  // namespace
}  // namespace meniscus
