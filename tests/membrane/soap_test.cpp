// A surfactant that moves with the surface.

#include "membrane/soap/tension_law.hpp"
#include "support/study.hpp"

namespace meniscus::membrane {
namespace {

/// A pool one cell wide, as the start of a case.
const std::string channel = R"(
domain: {size: [4 mm, 0.25 mm, 3 mm], spacing: 0.25 mm, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 2.1 mm}}]
)";

/// The complex rate of a wave on deep liquid under a film of some `modulus` (Lucassen 1968).
std::complex<double> lucassen_rate(double k, double nu, double tension, double modulus) {
  const double restoring = g * k + tension * cube(k) / rho;
  const auto misfit = [&](std::complex<double> s) {
    const std::complex<double> m = std::sqrt(k * k + s / nu);
    return std::pow(s + 2.0 * nu * k * k, 2) + restoring - 4.0 * nu * nu * cube(k) * m +
           modulus * k * k / rho * (m + restoring * (m - k) / (s * s));
  };
  std::complex<double> s(0.0, std::sqrt(restoring));
  for (int iteration = 0; iteration < 30; ++iteration) s -= 1e-6 * s * misfit(s) / (misfit(s + 1e-6 * s) - misfit(s));
  return s;
}

TEST(Soap, HasAnEnergyWhoseSlopeIsItsPressure) {
  for (const Surfactant::Law kind : {Surfactant::Law::langmuir, Surfactant::Law::linear}) {
    const TensionLaw law({kind, 0.05, 0.03, 0.0, 0.0, 0.0, {}}, 0.07);
    for (const double c : {0.01, 0.3, 0.5, 0.9, 1.5}) {
      EXPECT_NEAR((law.energy(c, 1.0 - 5e-7) - law.energy(c, 1.0 + 5e-7)) / 1e-6, law.pressure(c), 1e-8) << c;
    }
    EXPECT_NEAR(law.pressure(0.9), 0.04, 1e-15);
    EXPECT_NEAR(0.3 * (law.pressure(0.3 + 5e-7) - law.pressure(0.3 - 5e-7)) / 1e-6, law.modulus(0.3), 1e-8);
  }
}

TEST(Soap, DampsAWaveAsLucassenFound) {
  for (const double coverage : {0.2, 0.7}) {
    const Study study(fmt::format(R"(
liquid: {{viscosity: 0.02}}
domain: {{size: [4 mm, 0.125 mm, 5 mm], spacing: 0.125 mm, walls: {{slip: true}}, floor: {{slip: true}}}}
surfactant: {{elasticity: 0.02, coverage: {}}}
initial: [{{pool: {{level: 4.57 mm, wave: {{amplitude: 0.01 mm, mode: [1, 0]}}}}}}]
probes: [{{name: h, height: [0.2 mm, 0.06 mm]}}]
time: {{end: 0.1 s}})",
                                  coverage));
    const std::complex<double> rate = fitted_rate(study.time, study.probe, 0.025);
    const std::complex<double> exact =
        lucassen_rate(pi / (4 * mm), 2e-5, sigma + 0.02 * std::log(1.0 - coverage), 0.02 * coverage / (1.0 - coverage));
    EXPECT_NEAR(rate.imag() / exact.imag(), 1.0, 0.015) << coverage;
    EXPECT_NEAR(rate.real() / exact.real(), 1.0, 0.05) << coverage;
    EXPECT_LT(study.spread("surfactant"), 1e-12);
  }
}

TEST(Soap, SpreadsEvenlyInStepsOfAnyLength) {
  for (const double viscosity : {0.001, 0.05, 2.0}) {
    const Study study(channel + fmt::format(R"(
liquid: {{viscosity: {}}}
surfactant: {{law: linear, elasticity: 0.1, coverage: 0.3, patches: [{{center: [0, 0, 2.1 mm], radius: 2 mm, coverage: 0.31}}]}}
time: {{end: 0.6 s, step: 10 ms}})",
                                            viscosity));
    const double area = 4 * mm * 0.25 * mm;
    const double coverage = study.first("surfactant") / area;
    EXPECT_NEAR(coverage, 0.305, 1e-3);
    const double even = area * (sigma + 0.1 * coverage * std::log(coverage));
    EXPECT_NEAR((study.last("surface_energy") - even) / (study.first("surface_energy") - even), 0.0, 0.02) << viscosity;
    EXPECT_EQ(study.time.size(), 61) << viscosity;
    EXPECT_EQ(study.last("rejected_steps"), 0.0) << viscosity;
  }
}

TEST(Soap, GivesTheLiquidTheEnergyThatItLoses) {
  const Study study(channel + R"(
liquid: {viscosity: 0.05}
surfactant: {elasticity: 0.02, coverage: 0.1, patches: [{center: [0, 0, 2.1 mm], radius: 1.5 mm, coverage: 0.5}]}
time: {end: 40 ms, step: 0.2 ms})");
  EXPECT_NEAR(study.imbalance(), 0.0, 0.1);
}

// With no elasticity the liquid stays at rest, and in the end only the longest wave of the coverage is left.
TEST(Soap, DiffusesAndDecaysAtItsRates) {
  Simulation simulation(case_of(channel + R"(
surfactant: {elasticity: 0, diffusivity: 1 mm2/s, decay: 0.2 1/s, patches: [{center: [0, 0, 2.1 mm], radius: 2 mm, coverage: 1}]}
time: {end: 2 s, step: 20 ms})"),
                        Communicator::world());
  simulation.start();
  while (!simulation.is_finished()) simulation.step();
  const std::vector<Frame> frames = simulation.frames();
  const Series coverage =
      Communicator::world().gather_all(std::get<MeshFrame>(frames.front().data).point_data.back().values);
  const double wave = 2.0 / pi * std::exp(-2.0 * 1e-6 * square(pi / (4 * mm)));
  EXPECT_NEAR(std::ranges::max(coverage) / (std::exp(-0.4) * (0.5 + wave)), 1.0, 0.01);
}

TEST(Soap, IsDabbedOnAtItsTime) {
  const Study study(pool(6 * mm, 0.5 * mm) + R"(
surfactant: {elasticity: 0.001, patches: [{center: [3 mm, 3 mm, 5.07 mm], radius: 2 mm, coverage: 0.5, at: 3.3 ms}]}
time: {end: 4 ms})");
  const Series& soap = study.columns.at("surfactant");
  const std::size_t dabbed = std::ranges::find_if(soap, [](double amount) { return amount > 0.0; }) - soap.begin();
  EXPECT_NEAR(study.time.at(dabbed), 3.3e-3, 1e-12);
  EXPECT_NEAR(soap[dabbed] / (0.5 * pi * square(2 * mm)), 1.0, 0.03);
  EXPECT_NEAR(soap.back() / soap[dabbed], 1.0, 1e-12);
}

TEST(Soap, SetsThePullOfAContactLine) {
  const Study study(R"(
domain: {size: [8 mm, 0.25 mm, 8 mm], spacing: 0.25 mm, walls: {slip: true}}
surfactant: {law: linear, elasticity: 0.05, coverage: 0.5}
initial: [{pool: {level: 4.1 mm}}]
bodies: [{name: plate, shape: {box: {size: [1 mm, 0.25 mm, 4 mm]}}, contact_angle: 40, position: [4 mm, 0.125 mm, 5 mm], lock: all}]
time: {settle: true, end: 5 ms})");
  const double pull = 2.0 * 0.25 * mm * (sigma - 0.025) * std::cos(40 * degree);
  EXPECT_NEAR(-study.body_column("fz_capillary") / pull, 1.0, 0.02);
  EXPECT_LT(study.most("max_speed"), 1e-4);
}

TEST(Soap, DrivesABoatAwayFromItself) {
  const Study study(R"(
liquid: {viscosity: 0.01}
domain: {size: [16 mm, 4 mm, 4 mm], spacing: 0.5 mm, sides: {y_min: {kind: mirror}}}
surfactant: {law: linear, elasticity: 0.02, decay: 30}
initial: [{pool: {level: 2.6 mm}}]
bodies:
  - {name: boat, shape: {cylinder: {radius: 1.5 mm, length: 0.8 mm}}, density: 600, position: [8 mm, 0, 2.6 mm],
     releases: {center: [6.2 mm, 0, 2.6 mm], radius: 1 mm, coverage: 0.5}}
time: {settle: true, end: 40 ms})");
  EXPECT_GT(study.body.back().velocity.x(), 0.005);
  for (const BodyReport& boat : study.body) EXPECT_LT(boat.force.x(), 0.01 * 3 * mm);
}

TEST(Soap, IsKeptAsDropsJoinAndADropletLands) {
  const Study study(R"(
liquid: {viscosity: 0.02}
domain: {size: [3 mm, 3 mm, 6 mm], spacing: 0.25 mm, walls: {slip: true}}
surfactant: {elasticity: 0.02, patches: [{center: [0, 0, 4.5 mm], radius: 2.3 mm, coverage: 0.5}]}
initial:
  - pool: {level: 2.1 mm}
  - drop: {center: [0, 0, 3.3 mm], radius: 1 mm, velocity: [0, 0, -0.3]}
  - drop: {center: [1.37 mm, 1.37 mm, 3.8 mm], radius: 0.08 mm, velocity: [0, 0, -0.4]}
time: {end: 6 ms})");
  EXPECT_EQ(study.first("pieces"), 3.0);
  EXPECT_EQ(study.last("pieces"), 1.0);
  EXPECT_NEAR(study.first("surfactant") / (0.5 * pi * (square(mm) + 4.0 * square(0.08 * mm))), 1.0, 0.02);
  EXPECT_LT(study.spread("surfactant"), 1e-12);
}

}  // namespace
}  // namespace meniscus::membrane
