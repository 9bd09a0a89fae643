#pragma once

#include <memory>
#include <string>

#include "../flow/flow.hpp"

// Each of these makers is a unit of its own, which compiles the whole flow for its target. A build may lack the last
// two.

namespace meniscus::sph {

std::unique_ptr<Flow> make_processor_flow(FlowParts parts, int threads);
std::unique_ptr<Flow> make_emulated_flow(FlowParts parts);
/// On the GPU that `take_gpu` has taken.
std::unique_ptr<Flow> make_gpu_flow(FlowParts parts);

struct GpuRoom {
  std::string absence;      ///< why there is no GPU, or empty
  double free_bytes = 0.0;  ///< this rank's share
};

/// Takes a GPU for one of so many ranks on a machine. They take the GPUs that they can see in turn.
GpuRoom take_gpu(int rank, int ranks);

}  // namespace meniscus::sph
