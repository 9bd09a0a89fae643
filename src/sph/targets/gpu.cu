#include "../flow/flow_on.hpp"
#include "meniscus/particles/device/cuda_system.cuh"
#include "meniscus/particles/device/device_lists.hpp"
#include "meniscus/particles/device/device_pairs.hpp"
#include "meniscus/particles/device/device_particles.hpp"
#include "targets.hpp"

namespace meniscus::sph {
namespace {

__global__ void do_nothing() {}

}  // namespace

std::unique_ptr<Flow> make_gpu_flow(FlowParts parts) {
  return std::make_unique<FlowOn<Device<CudaSystem>>>(Device<CudaSystem>(), std::move(parts));
}

GpuRoom take_gpu(int rank, int ranks) {
  int gpus = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&gpus); status != cudaSuccess) return {cudaGetErrorString(status)};
  if (gpus == 0) return {"none is visible"};
  try {
    CudaSystem::use(rank % gpus);
    cudaFuncAttributes attributes = {};
    CudaSystem::check(cudaFuncGetAttributes(&attributes, do_nothing));  // fails if no code was built for this GPU
    std::size_t free = 0;
    std::size_t total = 0;
    CudaSystem::check(cudaMemGetInfo(&free, &total));
    const int sharers = (ranks + gpus - 1 - rank % gpus) / gpus;
    return {"", static_cast<double>(free) / sharers};
  } catch (const std::runtime_error& error) {
    return {error.what()};
  }
}

}  // namespace meniscus::sph
