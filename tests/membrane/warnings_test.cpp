// What `check` says of cells that are too coarse.

#include "membrane/start/warnings.hpp"

#include <fmt/ranges.h>

#include "support/study.hpp"

namespace meniscus::membrane {
namespace {

/// In a tank of 8 mm, whose cells are 0.5 mm wide unless `refine` has entries.
std::string warnings_in_a_cube(const std::string& scene, const std::string& refine = "") {
  const std::string tank = "domain: {size: [8 mm, 8 mm, 8 mm], spacing: 0.5 mm, walls: {slip: true}, refine: [";
  return fmt::to_string(
      fmt::join(warnings_of_resolution(case_of(tank + refine + "]}\ntime: {end: 1}\n" + scene)), "\n"));
}

/// The entry for `domain.refine` that the first warning offers.
std::string offered_entry(const std::string& warnings) {
  const std::size_t begin = warnings.find('{');
  return warnings.substr(begin, warnings.find('}') + 1 - begin);
}

TEST(Warnings, TheEntryThatIsOfferedResolvesAFloorsBoundaryLayer) {
  const std::string pool = "initial: [{pool: {level: 4 mm}}]";
  const std::string warnings = warnings_in_a_cube(pool);
  ASSERT_NE(warnings.find("thinner than a cell on floor"), std::string::npos) << warnings;
  EXPECT_EQ(warnings_in_a_cube(pool, offered_entry(warnings)), "");
}

TEST(Warnings, ASideThatStartsDryHasNoBoundaryLayer) {
  EXPECT_EQ(warnings_in_a_cube("initial: [{drop: {center: [4 mm, 4 mm, 4 mm], radius: 2 mm}}]"), "");
}

TEST(Warnings, TheEntryThatIsOfferedResolvesAGap) {
  const std::string scene = R"(
liquid: {viscosity: 1 Pa s}
initial: [{pool: {level: 7 mm}}]
bodies: [{name: ball, shape: {sphere: {radius: 2 mm}}, lock: all, position: [4 mm, 4 mm, 2.2 mm]}]
)";
  const std::string warnings = warnings_in_a_cube(scene);
  ASSERT_NE(warnings.find("the gap of 0.0002 m between \"ball\" and the tank's floor"), std::string::npos) << warnings;
  EXPECT_EQ(warnings_in_a_cube(scene, offered_entry(warnings)), "");
}

TEST(Warnings, ADropNeedsThreeCellsToItsRadius) {
  const std::string warnings = warnings_in_a_cube("initial: [{drop: {center: [4 mm, 4 mm, 4 mm], radius: 1 mm}}]");
  EXPECT_TRUE(warnings.starts_with("initial.0 has 2 cells to its radius")) << warnings;
}

}  // namespace
}  // namespace meniscus::membrane
