// Usage: raft_benchmark
// Floats rafts of 10 and of 100 touching spheres, each in a tank that just holds it, and prints the cost of the median
// step for each sphere.

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_file.hpp"
#include "meniscus/parallel/runtime.hpp"

namespace meniscus {
namespace {

constexpr int steps = 20;

std::string raft(int columns, int rows) {
  constexpr double pitch = 2.02e-3;  // two radii and the skin
  constexpr double spacing = pitch / 4.0;
  std::string text = fmt::format(R"(
domain: {{size: [{}, {}, {}], spacing: {}, walls: {{slip: true}}, floor: {{slip: true}}}}
initial: [{{pool: {{level: 4 mm}}}}]
time: {{step: 0.5 ms, end: {} ms}}
bodies:
)",
                                 columns * pitch + spacing, rows * pitch + spacing, 12 * spacing, spacing, 0.5 * steps);
  for (int n = 0; n < columns * rows; ++n) {
    const Vec3 place = pitch * Vec3(n % columns + 0.625, std::floor(1.0 * n / columns) + 0.625, 0.0);
    const Vec3 inward = Vec3(0.5 * columns * pitch, 0.5 * rows * pitch, 0.0) - place;
    const Vec3 force = 1e-5 * inward.normalized();  // keeps the contacts under load
    text += fmt::format(
        "  - {{name: ball{}, shape: {{sphere: {{radius: 1 mm}}}}, density: 800, contact_angle: 100, "
        "position: [{}, {}, 4.1 mm], force: [{}, {}, 0]}}\n",
        n, place.x(), place.y(), force.x(), force.y());
  }
  return text;
}

double seconds_for_a_sphere(int columns, int rows, const Communicator& ranks) {
  Simulation simulation(parse_case(raft(columns, rows), "raft.yaml", ranks).setup, ranks);
  simulation.start();
  std::vector<double> seconds;
  while (!simulation.is_finished()) {
    const std::clock_t start = std::clock();
    simulation.step();
    seconds.push_back(ranks.sum(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC));
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2] / (columns * rows);
}

}  // namespace
}  // namespace meniscus

int main() {
  const meniscus::Runtime runtime;
  const meniscus::Communicator ranks = meniscus::Communicator::world();
  const double few = meniscus::seconds_for_a_sphere(5, 2, ranks);
  const double many = meniscus::seconds_for_a_sphere(10, 10, ranks);
  if (!ranks.is_root()) return 0;
  fmt::print("ms of CPU a step for each sphere: {:.2f} among 10, {:.2f} among 100; ratio {:.2f}\n", 1e3 * few,
             1e3 * many, many / few);
}
