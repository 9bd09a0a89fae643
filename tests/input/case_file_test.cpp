#include "meniscus/input/case_file.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "meniscus/core/error.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

using Overrides = std::vector<std::string>;

const std::string plain_case = R"(domain:
  size: [8 mm, 8 mm, 8 mm]
  spacing: 0.5 mm
initial:
  - pool: {level: 5 mm}
bodies:
  - name: ball
    shape: {sphere: {radius: 1.5 mm}}
    density: 400
    position: [4 mm, 4 mm, 5 mm]
time: {end: 0.1}
)";

const std::string full_case = R"(model: Membrane
liquid:
  density: 1.1 g/cm3
  viscosity: 2 cP
  surface_tension: {at: [0.1 s, 300 ms], value: [72.8 dyn/cm, 46 dyn/cm], repeat: yes}
gravity: [1, 0, -981 cm/s2]
domain:
  size: [1 in, 0.5 in, 0.5 in]
  origin: [-0.5 in, 0, 0]
  spacing: 0.025 in
  walls: {contact_angle: 1 rad, slip: true}
  floor: {contact_angle: {at: [0, 1], value: [33.3, 120]}}
initial:
  - pool: {level: 5 mm, wave: {amplitude: 0.05 mm, mode: [1, 2]}}
  - drop: {center: [2 mm, 3 mm, 9 mm], radius: 1 mm, wave: {amplitude: 0.1 mm, mode: 3}, velocity: [0, 0, -2 cm/s]}
  - box: {min: [0, 0, 0], max: [4 mm, 16 mm, 6 mm]}
  - jet: {center: [-2 mm, 2 mm], radius: 0.5 mm}
bodies:
  - &rod
    name: "null"
    shape: {capsule: {radius: 0.3 mm, length: 2 mm}}
    density: 7.9 g/cm3
    position: [0, 6 mm, 5 mm]
    rotation: {axis: [1, 1, 0], angle: 0.7 rad}
    angular_velocity: [0, 0, 60 rpm]
    lock: [x, RZ]
  - {<<: *rod, name: 'a "b", <c>: #é', position: [5 mm, 6 mm, 5 mm]}
  - {name: post, shape: {cylinder: {radius: 1 mm, length: 20 mm}}, position: [-9 mm, 6 mm, 5 mm], lock: all}
  - {name: raft, shape: {box: {size: [2 mm, 1 mm, 1 mm]}}, mass: 1 mg, position: [9 mm, 6 mm, 5 mm]}
time: {end: 0.3 s, step: 0.1 ms, settle: true}
probes:
  - {name: edge, height: [0.5 mm, 5 mm]}
  - {name: deep, pressure: [8 mm, 8 mm, 1 mm]}
output: {every: NEVER, checkpoint_every: 50 ms, keep_checkpoints: 5}
membrane: {thickness: 1 um, refinement: 1.5, scheme: backward_euler}
)";

CaseFile parse(const std::string& text, const Overrides& overrides = {}) {
  return parse_case(text, "clip.yaml", Communicator::world(), overrides);
}

std::string refusal(const std::string& text, const Overrides& overrides = {}) {
  return message_of<InputError>([&] { parse(text, overrides); });
}

std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  for (std::size_t at = text.find(old_part); at != std::string::npos; at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

TEST(CaseFile, LeftOutKeysGetTheirDefaults) {
  const CaseFile file = parse(plain_case);
  const Case& setup = file.setup;
  EXPECT_EQ(setup.liquid.density, 1000.0);
  EXPECT_EQ(setup.liquid.surface_tension(0.0), 0.0728);
  EXPECT_EQ(setup.gravity(0.0), Vec3(0.0, 0.0, -9.81));
  EXPECT_EQ(setup.domain.cells, (Index3{16, 16, 16}));
  EXPECT_EQ(setup.bodies.at(0).wetting.contact_angle(0.0), pi / 2);
  EXPECT_NEAR(setup.bodies.at(0).mass, 400.0 * 4.0 / 3.0 * pi * cube(1.5e-3), 1e-18);
  EXPECT_FALSE(setup.time.step);
  EXPECT_EQ(setup.output.every, 0.1 / 50);
  EXPECT_FALSE(setup.output.checkpoint_every);
  for (const char* line : {"viscosity: 0.001\n", "spacing: 0.0005\n", "contact_angle: 90\n", "step: auto\n"}) {
    EXPECT_PRED2(contains, file.text, line);
  }
}

TEST(CaseFile, OnlyTheMembraneModelIsBoundByPetscsIndices) {
  EXPECT_PRED2(contains, refusal(plain_case, {"domain.spacing=4um"}), "8e+09 cells, but PETSc's 32-bit indices allow");
  EXPECT_EQ(parse(plain_case, {"domain.spacing=4um", "model=sph"}).setup.domain.cells, (Index3{2000, 2000, 2000}));
  EXPECT_PRED2(contains, refusal(plain_case, {"domain.spacing=1nm", "model=sph"}), "64-bit ids allow");
  const std::string plain = "model: cellular\ndomain: {size: [100 km, 100 km], spacing: 1}\ntime: {end: 1}\n";
  EXPECT_EQ(parse(plain).setup.domain.cells, (Index3{100000, 100000, 1}));
  EXPECT_PRED2(contains, refusal(plain, {"domain.spacing=0.2mm"}), "5e+08 cells along a side");
}

TEST(CaseFile, EveryKeyReachesTheCase) {
  const Case setup = parse(full_case).setup;
  EXPECT_EQ(setup.liquid.viscosity, 2e-3);
  EXPECT_NEAR(setup.liquid.surface_tension(0.4), 0.5 * (0.0728 + 0.046), 1e-15);
  EXPECT_EQ(setup.gravity(0.0), Vec3(1.0, 0.0, -9.81));
  EXPECT_EQ(setup.domain.cells, (Index3{40, 20, 20}));
  EXPECT_EQ(setup.domain.origin.x(), -0.0127);
  EXPECT_EQ(setup.domain.side(tank_lid).wetting.contact_angle(0.0), 1.0);
  EXPECT_DOUBLE_EQ(setup.domain.side(tank_floor).wetting.contact_angle(2.0), 2.0 * pi / 3.0);
  EXPECT_EQ(std::get<Pool>(setup.initial.at(0).shape).mode, (std::array{1, 2}));
  EXPECT_EQ(std::get<Drop>(setup.initial.at(1).shape).amplitude, 1e-4);
  EXPECT_EQ(setup.initial.at(1).velocity.z(), -0.02);
  EXPECT_EQ(std::get<LiquidBox>(setup.initial.at(2).shape).max.y(), 0.016);
  EXPECT_EQ(std::get<Jet>(setup.initial.at(3).shape).center[0], -0.002);
  const Body& copy = setup.bodies.at(1);
  EXPECT_EQ(copy.position.x(), 5e-3);
  EXPECT_EQ(copy.locked, (std::array{true, false, false, false, false, true}));
  EXPECT_DOUBLE_EQ(copy.rotation.x(), std::sin(0.35) / std::sqrt(2.0));
  EXPECT_EQ(copy.angular_velocity(0.0).z(), 2.0 * pi);
  EXPECT_EQ(setup.bodies.at(3).mass, 1e-6);
  EXPECT_EQ(setup.time.step, 1e-4);
  EXPECT_TRUE(setup.time.settle);
  EXPECT_EQ(setup.probes.at(1).kind, Probe::Kind::pressure);
  EXPECT_EQ(setup.probes.at(1).position, Vec3(8e-3, 8e-3, 1e-3));
  EXPECT_FALSE(setup.output.every);
  EXPECT_EQ(setup.output.keep_checkpoints, 5);
  EXPECT_EQ(setup.membrane.refinement, 1.5);
  EXPECT_EQ(setup.membrane.scheme, MembraneSettings::Scheme::backward_euler);
}

TEST(CaseFile, ItsTextReadsBackToTheSameBits) {
  const CaseFile first = parse(full_case);
  const CaseFile second = parse(first.text);
  EXPECT_EQ(second.text, first.text);
  EXPECT_EQ(second.setup.domain.spacing, first.setup.domain.spacing);
  EXPECT_EQ(second.setup.domain.side(tank_floor).wetting.contact_angle.integral(0.0, 1e3),
            first.setup.domain.side(tank_floor).wetting.contact_angle.integral(0.0, 1e3));
  for (std::size_t i = 0; i < first.setup.bodies.size(); ++i) {
    EXPECT_EQ(second.setup.bodies.at(i).name, first.setup.bodies[i].name);
    EXPECT_EQ(second.setup.bodies.at(i).mass, first.setup.bodies[i].mass);
    EXPECT_EQ(second.setup.bodies.at(i).rotation, first.setup.bodies[i].rotation);
  }
}

TEST(CaseFile, AnyAngleReadsBackToTheSameBits) {
  for (int i = 1; i < 180; i += 3) {
    for (const std::string& angle : {fmt::format("{}", i / 1.1), fmt::format("{} rad", i / 60.0)}) {
      const CaseFile first = parse(plain_case, {"domain.walls.contact_angle=" + angle, "bodies=[]"});
      EXPECT_EQ(parse(first.text).setup.domain.side(tank_lid).wetting.contact_angle(0.0),
                first.setup.domain.side(tank_lid).wetting.contact_angle(0.0));
    }
  }
}

TEST(CaseFile, EditorsHabitsChangeNothing) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : plain_case) utf16 += {letter, '\0'};
  const std::string want = parse(plain_case).text;
  for (const std::string& text :
       {replaced(plain_case, "\n", "\r\n"), replaced(plain_case, "\n", "\r"), replaced(plain_case, " ", "\u00a0"),
        "\ufeff---\n# Oberfläche\n\n" + plain_case + "...\n", plain_case + "---\n",
        plain_case.substr(0, plain_case.size() - 1), replaced(plain_case, "density: 400", "Density:\t'400'  # light"),
        plain_case + "liquid:\nprobes:\n", utf16}) {
    EXPECT_EQ(parse(text).text, want) << text;
  }
}

TEST(CaseFile, SetChangesAddsAndRemoves) {
  const Case setup =
      parse(plain_case, {"time.end=2s", "bodies.0.density=null", "bodies.0.mass=1 mg", "domain.floor.contact_angle=60",
                         "probes.0={name: p, height: [0, 0]}", "bodies.0.position.2=6mm", "initial.0=null"})
          .setup;
  EXPECT_EQ(setup.time.end, 2.0);
  EXPECT_EQ(setup.bodies.at(0).mass, 1e-6);
  EXPECT_EQ(setup.bodies.at(0).position.z(), 6e-3);
  EXPECT_DOUBLE_EQ(setup.domain.side(tank_floor).wetting.contact_angle(0.0), pi / 3);
  EXPECT_EQ(setup.probes.at(0).name, "p");
  EXPECT_TRUE(setup.initial.empty());
}

TEST(CaseFile, AnErrorNamesTheFileLineKeyAndRemedy) {
  EXPECT_EQ(refusal(replaced(plain_case, "density", "densty")),
            "clip.yaml:9: bodies.0.densty: unknown key (did you mean \"density\"?)");
  EXPECT_EQ(refusal(plain_case, {"time.end=-1"}), "--set time.end=-1: time.end: must not be negative, but is -1");
}

TEST(CaseFile, FaultsOfTheTextAreFound) {
  const std::pair<std::string, const char*> faults[] = {
      {"", "clip.yaml: holds no case"},
      {"solid part\n", "clip.yaml: holds no case"},
      {replaced(plain_case, "  spacing", "\tspacing"), "clip.yaml:3: this line is indented with a tab"},
      {replaced(plain_case, "400", "400\n    Density: 500"), "clip.yaml:10: bodies.0.density: repeated key"},
      {replaced(plain_case, "name: ball", "name: \"ball"), "clip.yaml:7: this quote is never closed"},
      {replaced(plain_case, "end: 0.1", "end:0.1"), "put a space after the colon"},
      {replaced(plain_case, "8 mm]", "8 mm"), "lacks its ]"},
      {replaced(plain_case, "[4 mm", "[4,5 mm"), "clip.yaml:10: bodies.0.position: expected a list of 3 values"},
      {replaced(plain_case, "  - pool", "  pool"), "clip.yaml:4: initial: expected a list"},
      {replaced(plain_case, " 400", ""), "clip.yaml:9: bodies.0.density: has no value"},
      {replaced(plain_case, "ball", "K\xfcgel"), "save the file as UTF-8"},
      {plain_case + "---\ntime: {end: 1}\n", "clip.yaml:13: a second YAML document"},
      {plain_case + "probes: &a [*a]\n", "clip.yaml:12: this alias stands inside"},
      {plain_case + "probes: " + std::string(1000, '[') + std::string(1000, ']'), "nested more than 32 deep"},
  };
  for (const auto& [text, message] : faults) EXPECT_PRED2(contains, refusal(text), message);
}

TEST(CaseFile, AliasesCannotMultiplyWithoutLimit) {
  std::string text = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int i = 1; i < 20; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  EXPECT_PRED2(contains, refusal(text), "with its aliases expanded");
}

TEST(CaseFile, FaultsOfTheValuesAreFound) {
  const std::string second_ball = "bodies.1={shape: {sphere: {radius: 1 mm}}, density: 1, ";
  const std::pair<std::string, const char*> faults[] = {
      {"time.end", "expected KEY=VALUE"},
      {"time.end.x=1", "end is a single value"},
      {"bodies.2.mass=1", "no item \"2\" in a list of 1"},
      {"time.end=null", "time.end: missing"},
      {"time.step=1e-12", "time.step: gives more than 1e+09 steps"},
      {"time.settle=maybe", "time.settle: unknown value"},
      {"model=vof", "model: unknown value \"vof\""},
      {"gravity=-9.81", "gravity: a single number is the pull downward"},
      {"liquid.density=0", "liquid.density: must be more than 0"},
      {"liquid.viscosity={at: [0], value: [1]}", "liquid.viscosity: expected a dynamic viscosity"},
      {"liquid.surface_tension={at: [1, 1], value: [1, 2]}", "surface_tension.at.1: each time must be later"},
      {"liquid.surface_tension={at: [0, 1], value: [1]}", "surface_tension.value: expected a list of 2"},
      {"liquid.surface_tension={at: [0], value: [1], repeat: true}", "needs two times"},
      {"domain.spacing=0.7mm", "clip.yaml:2: domain.size: 0.008 m along x is 11.4285714 cells"},
      {"domain.spacing=1nm", "domain.spacing: gives 5.12e+20 cells"},
      {"domain.origin=[1e12, 0, 0]", "domain.origin: is so far from 0"},
      {"initial.0.pool.level=5", "initial.0.pool.level: 5 m is above the lid"},
      {"initial.0.pool.wave={amplitude: 4 mm, mode: [1, 0]}", "the crest is above the lid"},
      {"initial.0.pool.wave={amplitude: 1 mm, mode: [1.5, 0]}", "mode.0: expected a whole number"},
      {"initial.0.velocity=[0, 0, 0]", "belongs inside the shape"},
      {"initial.0={drop: {center: [4, 4, 4], radius: 1 mm}}", "the drop is outside the tank"},
      {"initial.0={drop: {center: [0, 0, 0], radius: 1}}", "the drop swallows the tank"},
      {"initial.0={box: {min: [0, 0, 0], max: [1, 0, 1]}}", "max: must be more than min"},
      {"initial.0={jet: {center: [1, 1], radius: 1 mm}}", "the jet is outside the tank"},
      {"bodies.0.mass=1", "either density or mass"},
      {"bodies.0.density=null", "bodies.0: needs a density or a mass"},
      {"bodies.0.contact_angle=200", "must be from 0 to 180 degrees"},
      {"bodies.0.position.0=1mm", "bodies.0.position: \"ball\" reaches outside the tank"},
      {"bodies.0.shape.sphere.radius=1.5", "too large for the tank"},
      {"bodies.0.shape.sphere.radius=1.5um", "less than a hundredth of a cell"},
      {"bodies.0.shape={box: {size: [1 mm, 1e-320, 1 mm]}}", "size.1: must be from 1e-10 m"},
      {"bodies.0.density=1e-320", "a mass of 0 kg is out of range"},
      {"bodies.0.shape.box.size=[1, 1, 1]", "shape: expected exactly one of"},
      {"bodies.0.rotation={axis: [0, 0, 0], angle: 1}", "axis: must not be"},
      {"bodies.0.lock=[x, w]", "lock.1: unknown value \"w\""},
      {second_ball + "name: ball, position: [2 mm, 2 mm, 2 mm]}", "the name \"ball\" is taken"},
      {second_ball + "name: b, position: [6 mm, 4 mm, 5 mm]}", "\"b\" overlaps \"ball\""},
      {"probes.0={name: time, height: [0, 0]}", "the name \"time\" is taken"},
      {"probes.0={name: p, pressure: [0, 0, 9 mm]}", "the probe is outside the tank"},
      {"probes.0={name: p}", "expected either height"},
      {"output.keep_checkpoints=0", "expected a whole number from 1"},
  };
  for (const auto& [assignment, message] : faults) EXPECT_PRED2(contains, refusal(plain_case, {assignment}), message);
}

TEST(CaseFile, BodiesMayTouchTheFloorAndEachOther) {
  const std::string touching =
      "bodies.1={name: b, shape: {sphere: {radius: 1.75 mm}}, mass: 1, position: [4mm, 4mm, 1.75mm]}";
  EXPECT_EQ(parse(plain_case, {touching}).setup.bodies.size(), 2);
}

const std::string jointed_case = R"(domain:
  size: [8 mm, 8 mm, 8 mm]
  spacing: 0.5 mm
  walls: {contact_angle: Pinned, slip: no}
  floor: {contact_angle: {advancing: {at: [0, 1], value: [130, 100]}, receding: 100}}
bodies:
  - name: oar
    shape: {sphere: {radius: 1 mm}}
    density: 400
    position: [5 mm, 4 mm, 5 mm]
    attach: {to: hull, anchor: [4.5 mm, 4 mm, 5 mm], axis: [0, 2, 0], angle: {at: [0, 1], value: [0, -90]}}
  - name: hull
    shape: {sphere: {radius: 1 mm}}
    density: 400
    position: [4 mm, 4 mm, 5 mm]
    force: {at: [0, 2], value: [[0, 0, 0], [2 mN, 0, -4 mN]], repeat: true}
    friction: 0
time: {end: 0.1}
)";

TEST(CaseFile, StickingLinesForcesAndHingesReachTheCase) {
  const CaseFile file = parse(jointed_case);
  EXPECT_EQ(parse(file.text).text, file.text);
  const Domain& domain = file.setup.domain;
  EXPECT_FALSE(domain.side(tank_lid).wetting.slip);
  EXPECT_EQ(domain.side(tank_lid).wetting.contact_angle(0.0), pi);
  EXPECT_EQ(domain.side(tank_lid).wetting.receding_angle.value_or(pi)(0.0), 0.0);
  EXPECT_DOUBLE_EQ(domain.side(tank_floor).wetting.contact_angle(1.0 / 3.0), 2.0 * pi / 3.0);
  EXPECT_DOUBLE_EQ(domain.side(tank_floor).wetting.receding_angle.value_or(0.0)(0.0), pi / 1.8);
  const Hinge hinge = file.setup.bodies.at(0).hinge.value_or(Hinge());
  EXPECT_EQ(hinge.parent, 1);
  EXPECT_EQ(hinge.axis, Vec3::UnitY());
  EXPECT_EQ(hinge.angle(1.0), -pi / 2);
  EXPECT_EQ(file.setup.bodies.at(0).friction, 0.3);
  EXPECT_EQ(file.setup.bodies.at(1).friction, 0.0);
  EXPECT_DOUBLE_EQ(file.setup.bodies.at(1).force[2](3.0), -2e-3);
}

TEST(CaseFile, TheLimbOfADrivenBodyIsDriven) {
  const Overrides through_wall = {"bodies.0.position.0=7.9mm", "bodies.0.density=null", "bodies.1.lock=all"};
  EXPECT_EQ(parse(jointed_case, through_wall).setup.bodies.size(), 2);
  EXPECT_PRED2(contains, refusal(jointed_case, {through_wall[0]}), "reaches outside the tank");
}

TEST(CaseFile, FaultsOfAnglesAndHingesAreFound) {
  const std::pair<std::string, const char*> faults[] = {
      {"domain.floor.contact_angle.receding=110", "must not exceed the advancing angle, but does at 1 s"},
      {"domain.floor.contact_angle.receding={at: [0, 0.3], value: [0, 110], repeat: true}", "but does at 0.9 s"},
      {"domain.floor.contact_angle.receding=null", "receding: missing"},
      {"bodies.0.attach.to=hul", "(did you mean \"hull\"?)"},
      {"bodies.0.attach.to=oar", "cannot be attached to itself"},
      {"bodies.0.attach.axis=[0, 0, 0]", "axis: must not be"},
      {"bodies.1.attach={to: oar, anchor: [0, 0, 0]}", "closes a loop"},
      {"bodies.0.velocity=[0, 0, 0]", "moves with its group"},
      {"bodies.0.attach=null", "\"hull\" overlaps \"oar\""},
      {"bodies.1.force.value=[1, 2]", "value.0: expected a list of 3"},
      {"bodies.1.friction=-1", "must not be negative"},
  };
  for (const auto& [assignment, message] : faults) EXPECT_PRED2(contains, refusal(jointed_case, {assignment}), message);
}

TEST(CaseFile, TheSphSectionReachesTheCase) {
  const CaseFile file = parse(plain_case, {"model=SPH", "sph={tension: akinci, cohesion: 2, density_tolerance: 1e-5}"});
  EXPECT_EQ(parse(file.text).text, file.text);
  EXPECT_EQ(file.setup.sph.tension, SphSettings::Tension::akinci);
  EXPECT_EQ(file.setup.sph.cohesion, 2.0);
  EXPECT_FALSE(file.setup.sph.adhesion);
  EXPECT_EQ(file.setup.sph.density_tolerance, 1e-5);
  EXPECT_EQ(file.setup.sph.divergence_tolerance, 1e-3);
}

TEST(CaseFile, WhatTheModelWouldIgnoreIsRefused) {
  for (const char* assignment : {"sph.tension=akinci", "cellular.k1=1", "sources=[]", "drains=[]"}) {
    EXPECT_PRED2(contains, refusal(plain_case, {assignment}), "the membrane model would ignore this");
  }
  for (const char* assignment : {"membrane.thickness=0", "time.settle=true", "bodies.0.attach={to: a}"}) {
    EXPECT_PRED2(contains, refusal(plain_case, {"model=sph", assignment}), "the sph model would ignore this");
  }
  EXPECT_PRED2(contains, refusal(plain_case, {"model=sph", "bodies.0.contact_angle=pinned"}), "give one angle");
  EXPECT_PRED2(contains, refusal(plain_case, {"model=sph", "sph.cohesion=1"}), "only \"tension: akinci\"");
}

TEST(CaseFile, ADamagedTextIsReadBackOrRefused) {
  constexpr std::string_view letters = " \n\t-:,[]{}&*!|>'\"#?%.0e9";
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = full_case;
    text[random() % text.size()] = letters[random() % letters.size()];
    std::string saved;
    try {
      saved = parse(text).text;
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with("clip.yaml:")) << error.what();
      continue;
    }
    EXPECT_EQ(parse(saved).text, saved);
    ++accepted;
  }
  EXPECT_GT(accepted, 0);
}

class CaseOnDisk : public ScratchTest {
 protected:
  CaseOnDisk() {
    write_text(scratch / "parts" / "corner.OBJ",
               "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n");
    write_text(path, replaced(plain_case, "sphere: {radius: 1.5 mm}", "mesh: {file: ../parts/corner.OBJ, unit: mm}"));
  }

  std::string refusal_to_load(const std::filesystem::path& file, const Overrides& overrides = {}) const {
    return message_of<InputError>([&] { load_case(file, ranks, overrides); });
  }

  const std::filesystem::path path = scratch / "cases" / "clip.yaml";
};

TEST_F(CaseOnDisk, AMeshIsFoundFromTheCaseAndThenFromAnywhere) {
  const CaseFile file = load_case(std::filesystem::relative(path), ranks);
  EXPECT_NEAR(file.setup.bodies.at(0).shape->mass_properties().volume, 1e-9, 1e-21);
  EXPECT_EQ(parse_case(file.text, "/elsewhere/case.yaml", ranks).setup.bodies.at(0).mass, file.setup.bodies.at(0).mass);
}

TEST_F(CaseOnDisk, AMeshBesideACaseInTheWorkingFolderIsFoundFromAnywhere) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch / "parts");
  const CaseFile file = parse(plain_case, {"bodies.0.shape={mesh: {file: corner.OBJ, unit: mm}}"});
  std::filesystem::current_path(before);
  EXPECT_PRED2(contains, file.text, (scratch / "parts" / "corner.OBJ").string());
}

TEST_F(CaseOnDisk, EveryRankLearnsWhyAFileCannotBeUsed) {
  EXPECT_PRED2(contains, refusal_to_load(scratch / "absent.yaml"), "absent.yaml: cannot be read: No such file");
  EXPECT_PRED2(contains, refusal_to_load(scratch), "is a folder");
  EXPECT_PRED2(contains, refusal_to_load(path, {"bodies.0.shape.mesh.file=absent.stl"}), "absent.stl: cannot be read");
  EXPECT_PRED2(contains, refusal_to_load(path, {"bodies.0.shape.mesh.unit=null"}), "mesh.unit: missing");
  EXPECT_PRED2(contains, refusal_to_load(path, {"bodies.0.shape.mesh.unit=m"}), "too large for the tank");
  write_text(scratch / "parts" / "corner.OBJ", "v 0 0 0\nv 3 0 0\nv 0 2 0\nf 1 3 2\n");
  EXPECT_PRED2(contains, refusal_to_load(path), "clip.yaml:8: bodies.0.shape.mesh.file: ");
  write_text(path, std::string(max_case_file_bytes + 1, '#'));
  EXPECT_PRED2(contains, refusal_to_load(path), "larger than the limit of 4 MiB");
}

}  // namespace
}  // namespace meniscus
