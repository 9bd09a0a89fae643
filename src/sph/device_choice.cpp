#include "device_choice.hpp"

#include <fmt/format.h>

#include <utility>

#include "meniscus/core/error.hpp"
#include "meniscus/particles/processor.hpp"
#include "meniscus/sph/sph.hpp"
#include "targets/targets.hpp"
#include "translation.hpp"

namespace meniscus {
namespace {

#ifdef MENISCUS_THRUST
constexpr bool has_thrust = true;
#else
constexpr bool has_thrust = false;
#endif

#ifdef MENISCUS_CUDA
constexpr bool has_cuda = true;
#else
constexpr bool has_cuda = false;
#endif

}  // namespace

std::optional<std::string> gpu_shortage(const Case& setup, double free_bytes) {
  const double needed = device_memory_for_sph(setup);
  if (needed <= free_bytes) return std::nullopt;
  return fmt::format(
      "the case needs about {:.3g} GB of GPU memory, and {:.3g} GB are free; use a larger spacing, or more ranks with "
      "a "
      "GPU each",
      needed / 1e9, free_bytes / 1e9);
}

std::optional<std::string> refusal_by_device(const Case& setup, const Communicator& ranks) {
  if (setup.sph.device == SphSettings::Device::emulated && !has_thrust) {
    return "this build has no code for a GPU to emulate, since it found no Thrust; install that and build again, or "
           "use cpu";
  }
  if (setup.sph.device != SphSettings::Device::gpu) return std::nullopt;
  if constexpr (has_cuda) {
    const Seat seat = Seat::of(ranks);
    const sph::GpuRoom room = sph::take_gpu(seat.number, seat.count);
    if (const auto absence = ranks.first_finding(room.absence.empty() ? std::nullopt : std::optional(room.absence))) {
      return fmt::format("no usable GPU was found ({}); run on a machine that has one, or use cpu", *absence);
    }
    return gpu_shortage(setup, ranks.size() * ranks.min(room.free_bytes));
  }
  return "this build has no code for a GPU; build with -DMENISCUS_CUDA=ON, or use cpu";
}

std::unique_ptr<sph::Flow> sph::make_flow(const Case& setup, SharedTerritory& territory,
                                          std::vector<Particle> particles, Timers& timers) {
  if (const auto refusal = refusal_by_device(setup, territory.ranks())) throw InputError("sph.device: " + *refusal);
  const int threads = Processor::detect(territory.ranks()).threads;
  FlowParts parts = {setting_of(setup, threads), territory, std::move(particles), timers};
  if constexpr (has_cuda) {
    if (setup.sph.device == SphSettings::Device::gpu) return make_gpu_flow(std::move(parts));
  }
  if constexpr (has_thrust) {
    if (setup.sph.device == SphSettings::Device::emulated) return make_emulated_flow(std::move(parts));
  }
  return make_processor_flow(std::move(parts), threads);
}

}  // namespace meniscus
