// The terms of the energy, and the ledger that watches their sum.

#include "membrane/energy/energy.hpp"
#include "membrane/air/room.hpp"
#include "membrane/soap/coverage.hpp"
#include "membrane/start/initial_scene.hpp"
#include "membrane/state.hpp"
#include "support/study.hpp"

namespace meniscus::membrane {
namespace {

/// The work of a term's forces in a small, uneven move of all that can move, and by how much its energy falls.
std::array<double, 2> work_and_fall(const EnergyTerm& term) {
  const Case setup = case_of(R"(
gravity: [1, 2, -9]
domain: {size: [6 mm, 5 mm, 6 mm], spacing: 0.5 mm, walls: {contact_angle: {advancing: 70, receding: 20}},
         sides: {x_max: {contact_angle: 140}}}
initial: [{pool: {level: 2.6 mm, wave: {amplitude: 0.5 mm, mode: [1, 2]}}}, {bubble: {center: [3 mm, 2 mm, 0], radius: 1.2 mm}}]
surfactant: {law: linear, elasticity: 0.03}
bodies: [{name: ball, shape: {sphere: {radius: 0.7 mm}}, density: 900, position: [3 mm, 2 mm, 4.5 mm],
          spring: {anchor: [1 mm, 1 mm, 5 mm], stiffness: 0.1}}]
time: {end: 0})");
  const Communicator ranks = Communicator::world();
  Scene scene = make_scene(setup, Partition(ranks, lattice_of(setup.domain)));
  scene.air.pockets.at(0).pressure += 100.0;
  if (&term == &soap_term()) {
    scene.surface.change_vertices([](int, Vertex& vertex) {
      vertex.coverage = 0.1 + vertex.position.x() / (8 * mm);
      vertex.surface_pressure = static_cast<float>(0.03 * vertex.coverage);
    });
    fill_triangles(scene.surface);
  }
  const Loads loads = loads_at(setup, 0.0);
  const std::vector<Freedom> freedoms = find_freedoms(scene, Solids(setup, scene.bodies));
  const auto slide = [&](int v) {
    return 1e-9 * (unit_fraction(hashed_id(scene.surface.mesh().vertices[v].id)) - 0.3);
  };
  const Vec6 shift = stacked({1e-9, -2e-9, 3e-9}, Vec3::Zero());

  Forces forces(scene);
  term.add_forces({setup, scene, loads}, freedoms, forces);
  double work = forces.on_bodies[0].dot(shift);
  for (const int v : scene.surface.owned_vertices()) {
    work += slide(v) * (forces.on_vertices[v].whole.dot(freedoms[v].direction) + forces.along_solids[v]);
    if (!forces.marangoni.empty()) work += slide(v) * forces.marangoni[v].dot(freedoms[v].direction);
  }
  // The hydrostatic pressure is zero at the tank's centre, so heights count from there.
  const auto energy_at = [&](double share) {
    Scene moved = scene;
    moved.surface.change_vertices(
        [&](int v, Vertex& vertex) { vertex.position += share * slide(v) * freedoms[v].direction; });
    moved.bodies[0].displace(share * shift);
    RoomKeeper(scene, setup.domain).follow(moved);
    Measures measures = measure(setup, moved);
    measures.moment -= measures.volume * setup.domain.bounds().center();
    Energy energy;
    term.add_energy({setup, moved, loads}, measures, energy);
    return ranks.sum(energy.total());
  };
  return {ranks.sum(work), energy_at(-0.5) - energy_at(0.5)};
}

TEST(Energy, EachTermsForceIsItsGradient) {
  for (const EnergyTerm* term :
       {&tension_term(), &wetting_term(), &gravity_term(), &spring_term(), &gas_term(), &soap_term()}) {
    const auto [work, fall] = work_and_fall(*term);
    EXPECT_NEAR(work / fall, 1.0, 1e-5);
  }
}

TEST(Ledger, CountsWhatASpreadingDropLosesToViscosityAndToItsLine) {
  const Study study(R"(
liquid: {viscosity: 0.1}
domain: {size: [2.4 mm, 2.4 mm, 1.6 mm], spacing: 0.2 mm, walls: {slip: true},
         floor: {contact_angle: {advancing: 50, receding: 20}, line_friction: 1}}
initial: [{drop: {center: [0, 0, 0], radius: 1.2 mm}}]
time: {end: 20 ms, step: 0.5 ms})");
  EXPECT_NEAR(study.imbalance(), 0.0, 0.05);
  EXPECT_EQ(study.last("work"), 0.0);
  EXPECT_EQ(study.last("rejected_steps"), 0.0);
}

TEST(Ledger, AWaveLosesNoMoreInVeryShortSteps) {
  const Study study(R"(
liquid: {viscosity: 0}
domain: {size: [6 mm, 0.5 mm, 4 mm], spacing: 0.5 mm, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 3.1 mm, wave: {amplitude: 0.05 mm, mode: [1, 0]}}}]
time: {end: 16 ms, step: 20 us})");
  const Series energy = study.energy_less_work();
  EXPECT_LT(std::abs(energy.back() - energy.front()), 0.02 * study.most("kinetic_energy"));
}

TEST(Ledger, CountsTheWorkOfADrivenBody) {
  const Study study(pool(6 * mm, 0.5 * mm) + R"(
liquid: {viscosity: 0.05}
bodies:
  - {name: ball, shape: {sphere: {radius: 1.2 mm}}, position: [3 mm, 3 mm, 5 mm], lock: all, velocity: [0, 0, -0.02]}
time: {end: 30 ms, step: 1 ms})");
  EXPECT_GT(study.last("work"), 0.0);
  EXPECT_NEAR(study.imbalance(), 0.0, 0.05);
}

TEST(Ledger, CountsTheWorkOfATensionThatChanges) {
  const Study study(pool(4 * mm, 0.5 * mm) +
                    "liquid: {surface_tension: {at: [0, 1 ms], value: [0.03, 0.07]}}\ntime: {end: 2 ms}");
  EXPECT_NEAR(study.last("work") / (0.04 * square(4 * mm)), 1.0, 1e-9);
}

TEST(Ledger, ATapGivesItsWholeImpulseAtAnyStep) {
  for (const char* step : {"auto", "0.7 ms"}) {
    const Study study(pool(4 * mm, 0.5 * mm) + fmt::format(R"(
bodies:
  - {{name: ball, shape: {{sphere: {{radius: 0.5 mm}}}}, mass: 1 mg, position: [1 mm, 2 mm, 7 mm], lock: [z],
     force: {{at: [2.2 ms, 2.25 ms, 2.3 ms], value: [[0, 0, 0], [1 mN, 0, 0], [0, 0, 0]]}}}}
time: {{end: 7 ms, step: {}}})",
                                                           step));
    EXPECT_NEAR(study.body.back().velocity.x(), 0.05, 1e-7) << step;
  }
}

// No constant lets a case make energy, so the guard is shown its books directly.
TEST(Guard, DoubtsAStepThatMakesEnergyAndRefusesToGoOnFromALargeGain) {
  const Case setup = case_of(pool(4 * mm, 0.5 * mm) + "time: {end: 0}");
  const Scene scene = make_scene(setup, Partition(Communicator::world(), lattice_of(setup.domain)));
  const Loads loads = loads_at(setup, 0.0);
  Account account(setup, loads, scene);
  account.sum_over(Communicator::world());
  const double surface = sigma * square(4 * mm);
  const auto after = [&](const Ledger& ledger, double gain, double work = 0.0) {
    Turnover turnover{0.0, gain * surface};
    turnover.body_work = work * surface;
    return ledger.after(account, turnover, {1.0, 0.0}, setup);
  };
  EXPECT_FALSE(after({}, 0.001).doubts_step_from({}));
  EXPECT_TRUE(after({}, 0.01).doubts_step_from({}));
  EXPECT_FALSE(after({}, 0.1, 0.1).doubts_step_from({}));
  Ledger creeping;
  for (int step = 0; step < 20; ++step) {
    EXPECT_EQ(creeping.is_overdrawn(), step > 16) << step;
    creeping = after(creeping, 0.0011);
  }
}

}  // namespace
}  // namespace meniscus::membrane
