#pragma once

#include <filesystem>
#include <string>

#include "meniscus/app/simulation.hpp"

namespace meniscus {

// Checkpoints of a simulation that has no folder of results. These are collective, and throw InputError or RunError.

void save_simulation(const std::filesystem::path& checkpoint, const Simulation& simulation,
                     const std::string& case_text, const Communicator& ranks);

/// The case with which a checkpoint was written. It also checks that the file is sound.
std::string case_in_checkpoint(const std::filesystem::path& checkpoint, const Communicator& ranks);

/// In place of `start`, from a sound checkpoint. Returns the case with which that was written.
std::string resume_from(const std::filesystem::path& checkpoint, const Communicator& ranks, Simulation& simulation);

}  // namespace meniscus
