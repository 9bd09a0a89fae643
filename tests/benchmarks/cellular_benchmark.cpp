// Usage: cellular_benchmark [CELLS_PER_SIDE [STEPS]]
// Prints the CPU time of a step for each cell, and sets it against the memory bandwidth of one core.

#include <fmt/format.h>

#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_file.hpp"
#include "meniscus/parallel/runtime.hpp"

namespace meniscus {
namespace {

template <class Work>
double cpu_seconds(int repeats, const Work& work) {
  const std::clock_t start = std::clock();
  for (int k = 0; k < repeats; ++k) work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / repeats;
}

/// The triad of the STREAM benchmark, in bytes per second.
double bandwidth() {
  constexpr std::size_t count = 10'000'000;
  std::vector<double> a(count, 3.0);
  std::vector<double> b(count, 1.0);
  const std::vector<double> c(count, 2.0);
  const double seconds = cpu_seconds(20, [&] {
    for (std::size_t i = 0; i < count; ++i) a[i] = b[i] + 3.0 * c[i];
    a.swap(b);
  });
  return std::accumulate(b.begin(), b.end(), 0.0) > 0.0 ? 3.0 * sizeof(double) * count / seconds : 0.0;
}

double seconds_per_cell(const std::string& rules, const std::string& water, int side, int steps) {
  const std::string text = fmt::format(
      "model: cellular\ncellular: {0}\ndomain: {{size: [{1}, {1}], spacing: 1}}\ninitial: [{2}]\ntime: {{end: "
      "1.0e+6}}\n",
      rules, side, water);
  const Communicator ranks = Communicator::self();
  Simulation simulation(parse_case(text, "benchmark.yaml", ranks).setup, ranks);
  simulation.start();
  return cpu_seconds(steps, [&] { simulation.step(); }) / square(side);
}

void measure(int side, int steps) {
  constexpr double needed_bytes = 7 * sizeof(double);  // a step must read four values a cell, and write three
  const double bytes_per_second = bandwidth();
  fmt::print("triad: {:.1f} GB/s\n", 1e-9 * bytes_per_second);
  const std::string pool = "{pool: {level: 1, wave: {amplitude: 0.1, mode: [9, 7]}}}";
  const std::string pond = fmt::format("{{box: {{min: [0, 0], max: [{0}, {0}, 1]}}}}", side / 10);
  for (const char* rules : {"{rules: local}", "{rules: shallow_water}", "{rules: shallow_water, manning: 0.03}"}) {
    const double wet = seconds_per_cell(rules, pool, side, steps);
    fmt::print("{}: {:.2f} ns a cell, {:.0f}% of the bandwidth; with 1% of the floor wet, {:.3f} ns\n", rules,
               1e9 * wet, 100.0 * needed_bytes / wet / bytes_per_second,
               1e9 * seconds_per_cell(rules, pond, side, steps));
  }
}

}  // namespace
}  // namespace meniscus

int main(int argc, char** argv) {
  const meniscus::Runtime runtime;
  meniscus::measure(argc > 1 ? std::atoi(argv[1]) : 4096, argc > 2 ? std::atoi(argv[2]) : 20);
}
