// Runs random scenes of the membrane model, and audits the state after every step. See run.sh.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "audit.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/input/case_file.hpp"
#include "meniscus/parallel/runtime.hpp"
#include "random_scene.hpp"

namespace meniscus {
namespace {

constexpr double volume_tolerance = 1e-3;
/// As a share of the initial kinetic energy plus a drop's surface energy. The facets of a sphere with three edges to
/// its radius miss this much of its area.
constexpr double energy_tolerance = 0.01;
/// As a share of the first free surface's energy: how far that of a quiet scene may rise above its lowest value.
constexpr double quiet_tolerance = 0.02;
constexpr int most_steps = 3000;

struct Outcome {
  int steps = 0;
  int most_pieces = 0;
  int most_bubbles = 0;
  int rejected_steps = 0;
  double volume_drift = 0.0;
  double energy_gain = 0.0;
  std::string fault;

  void blame(const std::string& what) {
    if (fault.empty()) fault = fmt::format("step {}: {}", steps, what);
  }
};

void follow(const RandomScene& scene, const Communicator& ranks, Outcome& outcome) {
  Simulation simulation(parse_case(scene.yaml, "scene.yaml", ranks).setup, ranks);
  simulation.start();
  const Audit first(simulation, ranks);
  const double tension = simulation.setup().liquid.surface_tension(0.0);
  const bool is_quiet = scene.weber == 0.0;
  const double energy_scale =
      first.kinetic_energy + tension * (is_quiet ? first.free_area : 4.0 * pi * square(scene.radius));
  double base = first.energy;
  while (!simulation.is_finished() && outcome.steps < most_steps) {
    ++outcome.steps;
    simulation.step();
    const Audit now(simulation, ranks);
    outcome.most_pieces = std::max(outcome.most_pieces, now.pieces);
    outcome.most_bubbles = std::max(outcome.most_bubbles, now.bubbles);
    outcome.volume_drift = std::max(outcome.volume_drift, std::abs(now.volume / first.volume - 1.0));
    outcome.energy_gain = std::max(outcome.energy_gain, (now.energy - base) / energy_scale);
    if (is_quiet) base = std::min(base, now.energy);
    outcome.rejected_steps = now.rejected_steps;
    if (!now.closed) outcome.blame("the surface is open");
    if (const std::optional<Vec3> at = now.crossing) {
      outcome.blame(fmt::format("the surface crosses itself at ({:.4g}, {:.4g}, {:.4g}) m", at->x(), at->y(), at->z()));
    }
    if (outcome.volume_drift > volume_tolerance) outcome.blame("the volume has changed");
    if (std::abs(now.soap - first.soap) > 1e-10 * first.soap) outcome.blame("the soap has changed");
    if (outcome.energy_gain > (is_quiet ? quiet_tolerance : energy_tolerance)) outcome.blame("the energy has grown");
  }
  if (!simulation.is_finished()) outcome.blame("the steps have become too short");
}

/// Gives every third scene a surfactant, with a patch that covers about half of the tank.
class Soaper : Dice {
 public:
  explicit Soaper(int seed) : Dice(-1 - seed), is_soapy_(seed % 3 == 2) {}

  RandomScene operator()(RandomScene scene) {
    if (!is_soapy_) return scene;
    const Case setup = parse_case(scene.yaml, "scene.yaml", Communicator::self()).setup;
    const char* law = between(0.0, 1.0) < 0.5 ? "langmuir" : "linear";
    const double elasticity = log_between(0.05, 1.0) * setup.liquid.surface_tension(0.0);
    const double coverage = std::max(between(-0.3, 0.6), 0.0);
    scene.kind += ", soap";
    scene.yaml += fmt::format(
        "surfactant:\n  law: {}\n  elasticity: {:.3g}\n  coverage: {:.2f}\n  patches: [{{center: [0, 0, 0], radius: "
        "{:.4g}, coverage: {:.2f}}}]\n",
        law, elasticity, coverage, 0.5 * setup.domain.size().norm(), between(coverage, 0.9));
    return scene;
  }

 private:
  bool is_soapy_;
};

/// Prints one line, and returns whether the scene holds. Collective.
bool holds(int seed, const RandomScene& scene, const Communicator& ranks) {
  Outcome outcome;
  try {
    follow(scene, ranks, outcome);
  } catch (const RunError& error) {
    outcome.fault = fmt::format("step {} failed: {}", outcome.steps, error.what());
  }
  if (ranks.is_root()) {
    fmt::print(
        "{:4} seed {:3}  ranks {}  {:22}  We {:3.0f}  steps {:4}  pieces {:3}  bubbles {:2}  volume {:.0e}  energy "
        "{:+.1e}  "
        "rejected {}  {}\n",
        outcome.fault.empty() ? "ok" : "FAIL", seed, ranks.size(), scene.kind, scene.weber, outcome.steps,
        outcome.most_pieces, outcome.most_bubbles, outcome.volume_drift, outcome.energy_gain, outcome.rejected_steps,
        outcome.fault);
    std::fflush(stdout);
  }
  return outcome.fault.empty();
}

}  // namespace
}  // namespace meniscus

int main(int argc, char** argv) {
  using namespace meniscus;
  std::vector<std::string> seeds(argv + 1, argv + argc);
  const bool print_case = std::erase(seeds, "--case") > 0;
  const auto compose = std::erase(seeds, "--quiet") > 0 ? quiet_scene : violent_scene;
  const auto draw = [&](int seed) { return Soaper(seed)(compose(seed)); };
  const auto is_seed = [](const std::string& word) {
    return !word.empty() && word.size() < 10 && word.find_first_not_of("0123456789") == std::string::npos;
  };
  if (seeds.empty() || !std::ranges::all_of(seeds, is_seed)) {
    fmt::print(stderr,
               "Usage: stress [--quiet] SEED...       runs the scenes\n"
               "       stress [--quiet] --case SEED   prints one's YAML\n");
    return 2;
  }
  const Runtime runtime;
  if (print_case) {
    fmt::print("{}", draw(std::stoi(seeds.front())).yaml);
    return 0;
  }
  bool all_hold = true;
  for (const std::string& seed : seeds)
    all_hold &= holds(std::stoi(seed), draw(std::stoi(seed)), Communicator::world());
  return all_hold ? 0 : 1;
}
