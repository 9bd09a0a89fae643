#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_runtime.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cstdint>
#include <new>
#include <stdexcept>
#include <string>

#include "meniscus/particles/device/device.hpp"

namespace meniscus {

/// Thrust's CUDA back end, whose sorts, scans and sums are CUB's. All work goes in order to the default stream, and the
/// host waits only for what it reads.
struct CudaSystem {
  static void check(cudaError_t status) {
    if (status == cudaErrorMemoryAllocation) throw std::runtime_error("the GPU is out of memory; use more GPUs");
    if (status != cudaSuccess) throw std::runtime_error(std::string("the GPU failed: ") + cudaGetErrorString(status));
  }

  /// Takes one of the machine's GPUs. What is released stays in a pool, so a step's scratch costs little.
  static void use(int number) {
    check(cudaSetDevice(number));
    cudaMemPool_t pool = nullptr;
    check(cudaDeviceGetDefaultMemPool(&pool, number));
    std::uint64_t kept = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
    check(cudaDeviceSynchronize());
    check(cudaMemPoolTrimTo(pool, 0));  // what an earlier run left there counts as free again
  }

  static void* allocate(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, nullptr));
    return memory;
  }
  static void release(void* memory) { cudaFreeAsync(memory, nullptr); }
  static void zero(void* memory, std::size_t bytes) { check(cudaMemsetAsync(memory, 0, bytes, nullptr)); }
  static void copy(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }

  /// For Thrust's own scratch.
  struct Allocator {
    using value_type = char;

    char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(CudaSystem::allocate(bytes)); }
    void deallocate(char* memory, std::size_t /*bytes*/) { release(memory); }
  };

  static auto policy() {
    static Allocator allocator;
    return thrust::cuda::par_nosync(allocator);
  }

  /// The threads of a warp that add to one sum first add up among themselves.
  PORTABLE static void add([[maybe_unused]] std::int64_t* sum, [[maybe_unused]] std::int64_t term) {
#ifdef __CUDA_ARCH__
    namespace groups = cooperative_groups;
    using Word = unsigned long long;
    const auto label = static_cast<int>(reinterpret_cast<std::uintptr_t>(sum) / sizeof(Word));
    const groups::coalesced_group peers = groups::labeled_partition(groups::coalesced_threads(), label);
    const Word total = groups::reduce(peers, static_cast<Word>(term), groups::plus<Word>());
    if (peers.thread_rank() == 0) atomicAdd(reinterpret_cast<Word*>(sum), total);
#endif
  }

  /// Returns the count before.
  PORTABLE static int count_up([[maybe_unused]] int* count) {
#ifdef __CUDA_ARCH__
    return atomicAdd(count, 1);
#else
    return 0;  // kernels of this system never run on the host
#endif
  }
};

}  // namespace meniscus
