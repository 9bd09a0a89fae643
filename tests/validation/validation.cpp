// Runs the cases of inputs/ at full size, and checks the figures that their comments give.

#include <ctime>
#include <numeric>

#include "examples.hpp"
#include "membrane/young_laplace.hpp"

namespace meniscus {
namespace {

constexpr double tank_area = 100 * mm * mm;

TEST(Validation, FloatingSphere) {
  for (const auto& [density, degrees] : {std::pair(100, 60), {400, 90}, {3800, 120}, {7900, 120}, {6800, 150}}) {
    const Study study = example("floating_sphere", {fmt::format("bodies.0.density={}", density),
                                                    fmt::format("bodies.0.contact_angle={}", degrees), "time.end=0"});
    const double exact = FloatingSphere{mm, degrees * pi / 180.0, tank_area}.height(density);
    const double height = study.body.back().position.z() - study.last("volume") / tank_area;
    expect_within(fmt::format("error of the height in radii, {} kg/m3 at {} deg", density, degrees),
                  (height - exact) / mm, 0.02);
  }
}

TEST(Validation, SinkingThreshold) {
  const double exact = FloatingSphere{mm, 2.0 * pi / 3.0, tank_area}.greatest_density();
  double floats = 0.9 * exact;
  double sinks = 1.1 * exact;
  for (int halving = 0; halving < 5; ++halving) {
    const double density = 0.5 * (floats + sinks);
    const Study study = example("sinking_threshold", {fmt::format("bodies.0.density={}", density)});
    (study.body.back().position.z() > 2 * mm ? floats : sinks) = density;
  }
  expect_within("error of the greatest density that floated", floats / exact - 1.0, 0.05);
  expect_within("error of the least that sank", sinks / exact - 1.0, 0.05);
}

TEST(Validation, Soap) {
  const Study study = example("soap");
  expect_within("gap under the ball at the end, in radii", study.body.back().position.z() / mm - 1.0, 0.1);
  expect_within("drift of the volume", study.volume_drift(), 1e-6);
}

TEST(Validation, StandingWave) {
  const double k = std::sqrt(2.0) * pi / (10 * mm);
  const double omega = std::sqrt((g * k + sigma * cube(k) / rho) * std::tanh(k * 5 * mm));
  const Study study = example("standing_wave", {"liquid.viscosity=0"});
  const std::complex<double> rate = fitted_rate(study.time, study.probe);
  expect_within("error of the frequency", rate.imag() / omega - 1.0, 0.015);
  expect_within("growth in a period", rate.real() * 2.0 * pi / omega, 0.02);
}

TEST(Validation, OscillatingDrop) {
  const Study study = example("oscillating_drop");
  const double rayleigh = std::sqrt(8.0 * sigma / (rho * cube(mm)));
  // The first steps are short enough to follow the ripples with which the new mesh settles.
  const std::complex<double> rate = fitted_rate(study.time, study.probe, 0.5 * pi / rayleigh);
  expect_within("error of the frequency", rate.imag() / rayleigh - 1.0, 0.015);
  expect_within("drift of the volume", study.volume_drift(), 1e-6);
}

TEST(Validation, LongSteps) {
  const auto cpu_seconds = [] { return Communicator::world().sum(static_cast<double>(std::clock()) / CLOCKS_PER_SEC); };
  const double first = cpu_seconds();
  example("long_steps", {"time.end=0"});
  const double second = cpu_seconds();
  const Study study = example("long_steps");
  const double stepping = cpu_seconds() - second - (second - first);
  const Series& iterations = study.columns.at("iterations");
  const double steps = static_cast<double>(iterations.size()) - 1.0;
  expect_within("iterations in a solve", std::accumulate(iterations.begin(), iterations.end(), 0.0) / steps, 30.0);
  show("microseconds of CPU a step for each liquid cell", 1e6 * stepping / steps / (48 * 48 * 24));
}

}  // namespace
}  // namespace meniscus
