#pragma once

#include <filesystem>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// The least limit of this process's control groups, by which Slurm and containers bound a job; or infinity.
/// `root` holds `proc` and `sys`.
double cgroup_memory_bytes(const std::filesystem::path& root = "/");

/// What the machines that the ranks run on have, and let them use. Collective.
double usable_memory_bytes(const Communicator& ranks);

}  // namespace meniscus
