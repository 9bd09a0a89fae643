// Usage: tests/benchmarks/gpu/run.sh [PARTICLES [STEPS]]
// Breaks a dam on a GPU with the model's own step, and no library but Thrust. A small dam is first checked against
// Thrust's host back end. It exits with 1 if they differ, and with 2 if there is no GPU.

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

#include "sph/targets/targets.hpp"

namespace meniscus::sph {
namespace {

using Clock = std::chrono::steady_clock;
using FlowMaker = std::unique_ptr<Flow> (*)(FlowParts);

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

/// A block of 1 x 0.8 x 1 m in a tank of 3 x 0.8 x 1.5 m whose sides slip, with so many particles to the metre.
class Dam {
 public:
  Dam(FlowMaker make, int across, double tension)
      : cells_{3 * across, 4 * across / 5, 3 * across / 2}, units_(1.0 / across, density, 0.1 / across) {
    std::vector<Particle> particles;
    for (Id id = 0; id < Id{across} * cells_[1] * across; ++id) {
      const std::array<Id, 3> cell = {id / across / cells_[1], id / across % cells_[1], id % across};
      const auto along = [&](int axis) { return cell[axis] + 0.5 + 0.02 * (unit_fraction(hashed_id(id, axis)) - 0.5); };
      particles.push_back({{along(0), along(1), along(2)}, id});
    }
    const Setting setting = {cells_, 1e-4, 1e-3, tension > 0.0 ? Setting::Tension::physical : Setting::Tension::none,
                             std::vector<std::uint8_t>(listed(first_body), 1)};
    flow_ = make({setting, territory_, std::move(particles), timers_});
    forcing_.viscosity = viscosity / units_.viscosity();
    forcing_.tension = static_cast<float>(tension / units_.tension());
    forcing_.contact_angles.assign(listed(first_body), std::acos(0.0));
    flow_->look_around(scene_);
    for (int trial = 0; trial < trial_steps; ++trial) {
      flow_->try_step(forcing_);
      flow_->look_around(scene_);
    }
  }

  /// With the sums that the model asks for. Returns the iterations.
  int step() {
    const double compression = flow_->mean_compression();
    const Outcome divergence = flow_->accelerate(forcing_);
    if (!(compression < 0.02 && flow_->longest_move() < guarded_distance - clearance)) {
      throw std::runtime_error("the dam has burst");
    }
    const Outcome evening = flow_->even_out(units_);
    flow_->move(units_, {});
    flow_->look_around(scene_);
    flow_->totals();
    return divergence.iterations + evening.iterations;
  }

  const Flow& flow() const { return *flow_; }

  std::vector<Particle> particles_by_id() const {
    const std::span<const Particle> sorted = flow_->particles();
    std::vector<Particle> particles(sorted.size());
    for (const Particle& particle : sorted) particles.at(particle.id) = particle;
    return particles;
  }

  /// From a sample of the particles.
  double mean_neighbours() const {
    constexpr int samples = 200;
    const std::vector<Particle> particles = particles_by_id();
    double pairs = 0.0;
    for (int k = 0; k < samples; ++k) {
      const Double3 centre = particles[hashed_id(k) % particles.size()].position;
      for (const Reading& other : flow_->read(Extent{centre, centre}.padded(spline::reach))) {
        pairs += (other.particle.position - centre).norm() < spline::reach;
      }
    }
    return pairs / samples - 1.0;
  }

 private:
  static constexpr double density = 1000.0;
  static constexpr double viscosity = 10.0;  // Pa s
  static constexpr double gravity = 9.81;

  std::array<int, 3> cells_;
  Units units_;
  Territory territory_{cells_};
  Timers timers_;
  Scene scene_ = {{0.0, 0.0, -density* gravity* units_.length}};
  Forcing forcing_ = {units_, Double3{0.0, 0.0, -gravity / units_.acceleration()}.narrow()};
  std::unique_ptr<Flow> flow_;
};

std::vector<Particle> small_dam(FlowMaker make, const char* name) {
  Dam dam(make, 20, 0.0728);
  for (int step = 0; step < 40; ++step) dam.step();
  std::printf("A dam of %lld particles on %s: its front is at %.6f spacings\n",
              static_cast<long long>(dam.flow().count_over_ranks()), name, dam.flow().totals().extent.high.x);
  return dam.particles_by_id();
}

/// In spacings.
double greatest_difference(const std::vector<Particle>& one, const std::vector<Particle>& other) {
  Largest difference;
  for (std::size_t k = 0; k < one.size(); ++k) difference.include((one[k].position - other.at(k).position).norm());
  return difference.value;
}

/// The bytes that a copy within the GPU reads and writes in a second.
double copy_bandwidth() {
  constexpr std::size_t bytes = std::size_t{1} << 28;
  constexpr int copies = 20;
  char* memory = nullptr;
  if (cudaMalloc(&memory, 2 * bytes) != cudaSuccess) throw std::runtime_error("the GPU has no room for a copy");
  const auto time_copies = [&] {
    const Clock::time_point start = Clock::now();
    for (int k = 0; k < copies; ++k) cudaMemcpy(memory, memory + bytes, bytes, cudaMemcpyDeviceToDevice);
    cudaDeviceSynchronize();
    return seconds_since(start);
  };
  const double seconds = std::min(time_copies(), time_copies());
  cudaFree(memory);
  return 2.0 * bytes * copies / seconds;
}

/// The least that a particle's step moves through memory, if every neighbour's values come from a cache. Each of an
/// iteration's two passes reads the pairs and a few fields. So do five other passes, and the particle itself is read or
/// written ten times.
double least_bytes(double neighbours, double iterations) {
  constexpr double pair = 8.0;
  constexpr double fields = 48.0;
  return (2.0 * iterations + 5.0) * (pair * neighbours + fields) + 10.0 * sizeof(Particle);
}

void time_large_dam(double wanted_particles, int steps) {
  const double bandwidth = copy_bandwidth();
  Dam dam(make_gpu_flow, static_cast<int>(std::lround(std::cbrt(wanted_particles / 0.8))), 0.0);
  double iterations = 0.0;
  const Clock::time_point start = Clock::now();
  for (int step = 0; step < steps; ++step) iterations += dam.step();
  const auto particles = static_cast<double>(dam.flow().count_over_ranks());
  const double rate = particles * steps / seconds_since(start);
  const double traffic = rate * least_bytes(dam.mean_neighbours(), iterations / steps);
  std::printf("%.0f particles, %d steps of %.1f iterations: %.3g particle steps a second\n", particles, steps,
              iterations / steps, rate);
  std::printf("At least %.0f GB/s, which is %.0f%% of the %.0f GB/s of a copy\n", traffic / 1e9,
              100.0 * traffic / bandwidth, bandwidth / 1e9);
}

int benchmark(double particles, int steps) {
  if (!(particles >= 1000.0 && particles <= 1e9) || steps < 1) {
    throw std::runtime_error("give from 1000 to 1e9 particles, and at least one step");
  }
  const std::vector<Particle> on_host = small_dam(make_emulated_flow, "the host");
  if (const GpuRoom room = take_gpu(0, 1); !room.absence.empty()) {
    std::printf("No usable GPU was found (%s)\n", room.absence.c_str());
    return 2;
  }
  const double difference = greatest_difference(small_dam(make_gpu_flow, "the GPU"), on_host);
  std::printf("Their particles are at most %g spacings apart, and should have the same bits\n", difference);
  time_large_dam(particles, steps);
  return difference == 0.0 ? 0 : 1;
}

}  // namespace
}  // namespace meniscus::sph

int main(int argc, char** argv) {
  try {
    return meniscus::sph::benchmark(argc > 1 ? std::atof(argv[1]) : 1e6, argc > 2 ? std::atoi(argv[2]) : 200);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
