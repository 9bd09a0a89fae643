// Usage: checkpoint_benchmark FOLDER MEBIBYTES
// Prints the wall time to write, verify and read a checkpoint of that size, and the peak memory that each adds.

#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "meniscus/io/checkpoint.hpp"
#include "meniscus/parallel/runtime.hpp"

namespace meniscus {
namespace {

template <class Work>
double wall_seconds(const Communicator& ranks, const Work& work) {
  ranks.barrier();
  const auto start = std::chrono::steady_clock::now();
  work();
  return ranks.max(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

double peak_mebibytes(const Communicator& ranks) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return ranks.sum(static_cast<double>(usage.ru_maxrss) / 1024.0);
}

/// The state is a grid of 4 values a cell and 1 MiB a layer, in upright columns as the models split it.
void measure(const std::filesystem::path& path, int layers, const Communicator& ranks) {
  constexpr int width = 4;
  constexpr Index3 layer = {256, 128, 1};
  const auto edge = [&](int rank) { return layer[0] * rank / ranks.size(); };
  const GridBlock block{
      {layer[0], layer[1], layers}, {edge(ranks.rank()), 0, 0}, {edge(ranks.rank() + 1), layer[1], layers}};
  std::vector<double> values(std::size_t{width} * (block.end[0] - block.begin[0]) * layer[1] * layers);
  std::iota(values.begin(), values.end(), 0.5);
  const double memory_with_state = peak_mebibytes(ranks);

  const double writing = wall_seconds(ranks, [&] {
    write_checkpoint(path, ranks, {}, [&](StateWriter& state) { state.put_grid("grid", block, width, values); });
  });
  const double memory_after_writing = peak_mebibytes(ranks);
  std::vector<double> copy;
  const double reading = wall_seconds(ranks, [&] {
    if (const auto damage = checkpoint_damage(path, ranks)) abort_job(*damage);
    read_checkpoint(path, ranks,
                    [&](const CheckpointLabel&, const StateReader& state) { copy = state.grid("grid", block, width); });
  });
  const double memory_after_reading = peak_mebibytes(ranks);
  if (copy != values) abort_job("the checkpoint read back wrong");
  if (!ranks.is_root()) return;
  std::filesystem::remove(path);
  fmt::print("write            {:.2f} s, {:.0f} MiB\n", writing, memory_after_writing - memory_with_state);
  fmt::print("verify and read  {:.2f} s, {:.0f} MiB\n", reading, memory_after_reading - memory_with_state);
}

}  // namespace
}  // namespace meniscus

int main(int argc, char** argv) {
  const int mebibytes = argc == 3 ? std::atoi(argv[2]) : 0;
  if (mebibytes <= 0) {
    std::fputs("Usage: checkpoint_benchmark FOLDER MEBIBYTES\n", stderr);
    return 2;
  }
  const meniscus::Runtime runtime;
  meniscus::measure(std::filesystem::path(argv[1]) / "checkpoint_benchmark.h5", mebibytes,
                    meniscus::Communicator::world());
}
