#pragma once

#include <string>
#include <vector>

#include "meniscus/app/stopping.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

enum class ExitCode { finished = 0, failed = 1, bad_input = 2, stopped = 75 };

/// Carries out the words after the program's name and before `--`, and prints any error once. Collective.
/// `--walltime` counts on the clock `job`.
ExitCode run_command(const std::vector<std::string>& words, const Communicator& ranks, const Stopwatch& job = {});

}  // namespace meniscus
