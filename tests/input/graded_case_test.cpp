#include <gtest/gtest.h>

#include "meniscus/core/error.hpp"
#include "meniscus/input/case_file.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

class GradedCase : public ScratchTest {
 protected:
  Case parse(const std::vector<std::string>& overrides) const {
    return parse_case(R"(domain: {size: [8 mm, 8 mm, 8 mm], spacing: 0.5 mm, sides: {x_min: {kind: mirror}}}
bodies: [{name: chip, shape: {box: {size: [1 mm, 2 mm, 1 mm]}}, density: 400, position: [0, 2 mm, 2 mm]}]
time: {end: 1})",
                      scratch / "case.yaml", ranks, overrides)
        .setup;
  }
};

TEST_F(GradedCase, NeedsNoWholeNumberOfCells) {
  const Case setup = parse({"domain.size=[8.3 mm, 8 mm, 8 mm]", "domain.refine=[{z: [0, 1 mm], spacing: 50 um}]"});
  EXPECT_DOUBLE_EQ(setup.domain.size().x(), 8.3e-3);
  EXPECT_EQ(setup.domain.cells[0], 17);
  EXPECT_LE(setup.domain.narrowest(setup.domain.bounds()).z(), 50e-6);
}

TEST_F(GradedCase, LocksABodyToTheMirrorThatItLiesOn) {
  const Body chip = parse({}).bodies.front();
  EXPECT_EQ(chip.share(), 0.5);
  EXPECT_EQ(chip.locked, (std::array{true, false, false, false, true, true}));
  EXPECT_EQ(parse({"bodies.0.lock=all", "bodies.0.velocity=[1, 0, 0]"}).bodies.front().share(), 1.0);
}

TEST_F(GradedCase, FaultsOfCellsSidesAndMirrorsAreFound) {
  const std::pair<const char*, const char*> faults[] = {
      {"domain.refine=[{spacing: 0.1 mm}]", "names no range"},
      {"domain.refine=[{x: [2 mm, 1 mm], spacing: 0.1 mm}]", "the lower end first"},
      {"domain.refine=[{y: [1, 2], spacing: 0.1 mm}]", "is outside the tank"},
      {"domain.refine=[{y: [0, 2 mm], spacing: 1 mm}]", "refines nothing"},
      {"domain.refine=[{y: [0, 2 mm], spacing: 1 nm}]", "is its unit right?"},
      {"domain.refine=[{x: [0, 8 mm], y: [0, 8 mm], z: [0, 8 mm], spacing: 1 um}]", "gives 5.12e+11 cells"},
      {"domain.growth=1.2", "has no effect without `refine`"},
      {"domain.sides.x_max={kind: absorbing}", "x_max.width"},
      {"domain.sides.x_max={kind: absorbing, width: 20}", "is wider than the tank"},
      {"domain.sides.x_max={width: 2 mm}", "give kind: absorbing"},
      {"domain.floor={pressure: 3}", "give kind: reservoir"},
      {"domain.floor={kind: absorbing, width: 1 mm}", "never reach the floor"},
      {"bodies.0.rotation={axis: [0, 0, 1], angle: 20}", "is not its own image"},
      {"bodies.0.velocity=[0.1, 0, 0]", "would take it off"},
      {"bodies.0.position=[0, 0.5 mm, 2 mm]", "reaches outside the tank"},
      {"air={viscosity: -1}", "must not be negative"},
  };
  for (const auto& fault : faults) {
    EXPECT_PRED2(contains, message_of<InputError>([&] { parse({fault.first}); }), fault.second);
  }
}

}  // namespace
}  // namespace meniscus
