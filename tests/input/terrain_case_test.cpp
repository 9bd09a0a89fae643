// Cases with a heightmap, a union or the cellular model.

#include <gtest/gtest.h>

#include "meniscus/core/error.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/input/case_file.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

using Overrides = std::vector<std::string>;

const std::string tank_case = R"(domain: {size: [6 mm, 6 mm, 6 mm], spacing: 0.5 mm, floor: {heightmap: peak.csv}}
bodies:
  - name: table
    shape:
      union:
        - {shape: {box: {size: [5 mm, 5 mm, 1 mm]}}}
        - shape: {union: [{shape: {box: {size: [1 mm, 1 mm, 2 mm]}}, rotation: {axis: [0, 1, 0], angle: 90}}]}
          position: [0, 0, 1 mm]
    density: 1000
    position: [3 mm, 3 mm, 4 mm]
time: {end: 1}
)";

const std::string valley_case = R"(model: cellular
cellular: {rules: Shallow_Water, manning: 0.03}
domain: {floor: {heightmap: valley.asc}}
initial: [{surface: {file: valley.asc, velocity: [1, 0]}}]
sources: [{min: [600000, 5100000], max: [600015, 5100010], discharge: 500 L/s}]
drains: [{min: [600020, 0], max: [700000, 6000000]}]
time: {end: 1 h}
)";

class CaseWithMaps : public ScratchTest {
 protected:
  CaseWithMaps() {
    write_text(scratch / "peak.csv", "0.001,0,0\n0,0.003,0\n0,0,0\n");
    write_text(
        scratch / "valley.asc",
        "ncols 3\nnrows 2\nxllcenter 600005\nyllcorner 5100000\ndx 10\ndy 20\n3001 3002 -9999\n3000 3001 3002\n");
  }

  CaseFile parse(const std::string& text, const Overrides& overrides = {}) const {
    return parse_case(text, scratch / "case.yaml", ranks, overrides);
  }

  void expect_refusals(const std::string& text, const std::vector<std::pair<std::string, std::string>>& faults) const {
    for (const auto& fault : faults) {
      EXPECT_PRED2(contains, message_of<InputError>([&] { parse(text, {fault.first}); }), fault.second);
    }
  }
};

TEST_F(CaseWithMaps, ATankGetsItsTerrainAndItsUnion) {
  const CaseFile file = parse(tank_case);
  EXPECT_NEAR(file.setup.domain.terrain->height(1e-3, 5e-3), 1e-3, 1e-15);
  EXPECT_NEAR(file.setup.bodies.at(0).mass, 27e-6, 1e-15);
  EXPECT_NEAR(file.setup.bodies.at(0).shape->bounds().sizes().z(), 2e-3, 1e-15);
  EXPECT_EQ(parse_case(file.text, "/elsewhere/case.yaml", ranks).text, file.text);
}

// The map is the plane z = x / 10 + y / 5, and reaches past the tank by a different length on each side.
TEST_F(CaseWithMaps, ATankIsAWindowOnAMapWithCoordinates) {
  write_text(scratch / "plane.asc",
             "ncols 4\nnrows 3\nxllcorner -5\nyllcorner 0\ncellsize 10\n5 6 7 8\n3 4 5 6\n1 2 3 4\n");
  const std::string text =
      "domain: {origin: [8, 2, 0], size: [12, 12, 9], spacing: 1, floor: {heightmap: plane.asc}}\ntime: {end: 1}";
  EXPECT_NEAR(parse(text).setup.domain.terrain->height(9.0, 13.0), 3.5, 1e-14);
  EXPECT_NEAR(parse(text, {"domain.floor.fit=stretch"}).setup.domain.terrain->height(9.5, 12.0), 5.0, 1e-14);
}

TEST_F(CaseWithMaps, FaultsOfATerrainOrAUnionAreFound) {
  expect_refusals(tank_case, {{"domain.origin=[0, 0, 0.5 mm]", "the ground dips below the floor"},
                              {"domain.size.2=3mm", "the ground reaches the lid"},
                              {"domain.floor.heightmap=valley.asc",
                               "the domain spans [0, 0] to [0.006, 0.006] m, but the map valley.asc spans [600000, "
                               "5100000] to [600030, 5100040] m"},
                              {"domain.floor.fit=coordinates", "this map has no coordinates"},
                              {"domain.floor={heightmap: valley.asc, fit: stretch}",
                               "1 pixels are transparent or marked as missing"},
                              {"domain.floor.heightmap=absent.png", "absent.png: cannot be read"},
                              {"domain.floor.height=[0, 1]", "is for a PNG only"},
                              {"domain.floor={height: [0, 1]}", "the floor has none"},
                              {"initial=[{surface: {file: peak.csv}}]", "only the cellular model"},
                              {"bodies.0.position.2=3mm", "\"table\" starts inside the ground"},
                              {"bodies.0.shape.union=[]", "expected a list of parts"}});
}

TEST_F(CaseWithMaps, AnEsriGridGivesTheDomain) {
  const CaseFile file = parse(valley_case);
  EXPECT_EQ(file.setup.domain.cells, (Index3{3, 4, 1}));
  EXPECT_EQ(file.setup.domain.origin, Vec3(6e5, 5.1e6, 0.0));
  EXPECT_EQ(file.setup.domain.spacing, 10.0);
  const CellularSettings& cellular = file.setup.cellular;
  EXPECT_EQ(cellular.manning.value, 0.03);
  EXPECT_EQ(cellular.surfaces.at(0).velocity, Vec3::UnitX());
  EXPECT_EQ(cellular.sources.at(0).value(0.0), 0.5);
  EXPECT_EQ(cellular.sources.at(0).area.end, (std::array{2, 1}));
  EXPECT_EQ(cellular.drains.at(0).begin, (std::array{2, 0}));
  EXPECT_EQ(cellular.drains.at(0).end, (std::array{3, 4}));
  EXPECT_EQ(parse_case(file.text, "/elsewhere/case.yaml", ranks).text, file.text);
  EXPECT_EQ(parse(valley_case, {"domain.spacing=5"}).setup.domain.cells, (Index3{6, 8, 1}));
}

TEST_F(CaseWithMaps, FaultsOfACellularCaseAreFound) {
  write_text(scratch / "globe.asc", "ncols 2\nnrows 1\nxllcorner 8.5\nyllcorner 46\ncellsize 0.0003\n900 912\n");
  const std::string ignored = "the cellular model would ignore this";
  expect_refusals(valley_case,
                  {{"cellular={rules: local, k1: 0.3}", "cellular.k1: the rules are stable from 0 to 0.25"},
                   {"cellular={rules: local, k2: 0.5, k3: 1.5}", "stable for 2 k2 k3 from 0 to 1, but it is 1.5"},
                   {"cellular={rules: local, decay: -0.1}", "stable from 0 to 1"},
                   {"cellular.k1=0.1", "only \"rules: local\""},
                   {"cellular.rules=local", "only \"rules: shallow_water\""},
                   {"cellular.manning=30", "not its inverse"},
                   {"domain.size=[30, 40, 10]", "expected a list of 2"},
                   {"domain.floor.heightmap=peak.csv", "domain.size: missing"},
                   {"domain.floor.heightmap=globe.asc", "seems to be in degrees"},
                   {"domain.size=[50, 40]", "but the map valley.asc spans"},
                   {"initial.0.surface.file=globe.asc", "seems to be in degrees"},
                   {"gravity=[1, 0, -9]", "must point straight down"},
                   {"initial.0={pool: {level: 2}}", "whose lowest z is 3000 m"},
                   {"initial.0={drop: {center: [0, 0, 0], radius: 1}}", "a pool, a box or a surface"},
                   {"initial.0.surface.velocity=[0, 0, 1]", "no velocity along z"},
                   {"sources.0.depth=1", "either a depth or a discharge"},
                   {"sources.0.max.0=600004", "holds no cell's centre"},
                   {"probes=[{name: p, height: [5, 5]}]", "the floor spans [600000, 5100000] to"},
                   {"liquid.viscosity=1", ignored},
                   {"domain.walls.slip=true", ignored},
                   {"domain.floor.contact_angle=90", ignored},
                   {"bodies=[]", ignored},
                   {"time.settle=true", ignored}});
}

}  // namespace
}  // namespace meniscus
