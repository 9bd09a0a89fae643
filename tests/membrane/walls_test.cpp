// Walls and floors to which the liquid sticks.

#include "meniscus/geometry/terrain.hpp"
#include "support/study.hpp"

namespace meniscus {
namespace {

using Complex = std::complex<double>;

/// The rate s, nearest to `guess`, of a small wave exp(s t) on a viscous layer over a floor without slip. The vertical
/// velocity is A (cosh kz - cosh mz) + B (sinh kz - k / m sinh mz), and the surface has no shear and bears its load.
Complex wave_rate(double k, double depth, double viscosity, Complex guess) {
  const auto determinant = [&](Complex s) {
    const Complex m = std::sqrt(k * k + rho * s / viscosity);
    const double ck = std::cosh(k * depth);
    const double sk = std::sinh(k * depth);
    const Complex cm = std::cosh(m * depth);
    const Complex sm = std::sinh(m * depth);
    const Complex load = (rho * g + sigma * k * k) / s;
    const Complex shear_a = 2.0 * k * k * ck - (m * m + k * k) * cm;
    const Complex shear_b = 2.0 * k * k * sk - (m * m + k * k) * k / m * sm;
    const Complex normal_a = rho * s * sk / k + 2.0 * viscosity * (k * sk - m * sm) + load * (ck - cm);
    const Complex normal_b = rho * s * ck / k + 2.0 * viscosity * k * (ck - cm) + load * (sk - k / m * sm);
    return (shear_a * normal_b - shear_b * normal_a) / cm;
  };
  for (int iteration = 0; iteration < 30; ++iteration) {
    guess -= 1e-6 * guess * determinant(guess) / (determinant(guess * (1.0 + 1e-6)) - determinant(guess));
  }
  return guess;
}

constexpr double layer_wavenumber = pi / (5 * mm);

/// A layer 1.02 mm deep, in a narrow tank. The floor is at z = 0.
Case layer(double viscosity, double spacing, double end, double below = 0.0) {
  return case_of(fmt::format(R"(
liquid: {{viscosity: {0}}}
domain: {{size: [5 mm, {1}, 2 mm], origin: [0, 0, {2}], spacing: {3}, walls: {{slip: true}}}}
initial: [{{pool: {{level: 1.02 mm, wave: {{amplitude: 0.01 mm, mode: [1, 0]}}}}}}]
probes: [{{name: edge, height: [0, {3}]}}]
time: {{end: {4}, step: {5}}})",
                             viscosity, 4.0 * spacing, -below, spacing, end, end / 80.0));
}

double levelling_rate(const Study& study) {
  const double level = 1.02 * mm;
  return std::log((study.probe[20] - level) / (study.probe.back() - level)) / (study.time.back() - study.time[20]);
}

TEST(Walls, SlowTheLevellingOfSyrupAsOrchardFound) {
  const double rate = -wave_rate(layer_wavenumber, 1.02 * mm, 1.0, -5.0).real();
  EXPECT_NEAR(levelling_rate(Study(layer(1.0, 0.125 * mm, 1.0 / rate))) / rate, 1.0, 0.02);
}

TEST(Walls, DoSoTooWhereTheFloorIsAHeightmap) {
  const double rate = -wave_rate(layer_wavenumber, 1.02 * mm, 1.0, -5.0).real();
  Case setup = layer(1.0, 0.125 * mm, 1.0 / rate, 0.3 * mm);
  setup.domain.terrain = std::make_shared<Terrain>(setup.domain.bounds(), 2, std::vector(4, 0.0));
  EXPECT_NEAR(levelling_rate(Study(setup)) / rate, 1.0, 0.05);
}

TEST(Walls, DampAWaveOnWaterThroughItsBoundaryLayer) {
  const Complex exact = wave_rate(layer_wavenumber, 1.02 * mm, 1e-3, {-4.0, 115.0});
  const Study study(layer(1e-3, 0.0625 * mm, 3.6 * pi / exact.imag()));
  const Complex rate = fitted_rate(study.time, study.probe);
  EXPECT_NEAR(rate.imag() / exact.imag(), 1.0, 0.01);
  // Second differences make the friction of a layer delta thick too large by (dx / 2 delta)^2, which is 5% here.
  const double excess = square(0.0625 * mm) * exact.imag() / (8.0 * 1e-6);
  EXPECT_NEAR(rate.real() / exact.real(), 1.0 + excess, 0.02);
}

// Between two close walls the flow is Darcy's, with the permeability b^2 / 12.
TEST(Walls, MakeAHeleShawCell) {
  const Study study(R"(
liquid: {viscosity: 0.1, surface_tension: 0}
domain: {size: [16 mm, 1 mm, 5 mm], spacing: 0.25 mm, floor: {slip: true}}
initial: [{pool: {level: 4.02 mm, wave: {amplitude: 0.05 mm, mode: [1, 0]}}}]
time: {end: 0.05, step: 0.01})");
  const double wavenumber = pi / (16 * mm);
  const double exact = rho * g * mm * mm / (12.0 * 0.1) * wavenumber * std::tanh(wavenumber * 4.02 * mm);
  const Series& centre = study.columns.at("com_x");
  EXPECT_NEAR(std::log((centre[2] - 8 * mm) / (centre[5] - 8 * mm)) / 0.03 / exact, 1.0, 0.1);
}

}  // namespace
}  // namespace meniscus
