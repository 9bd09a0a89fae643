#pragma once

#include <filesystem>
#include <string>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_changes.hpp"
#include "meniscus/io/results_folder.hpp"

namespace meniscus {

// Whose results a folder holds. These serve one rank, throw InputError, and change no file.

/// With no checkpoint, a restart begins again over the folder's results. So they must be of the same case, but for its
/// times and its output.
void require_results_of(const std::string& case_text, const ResultsFolder& folder);

/// The folder's results must lead to the checkpoint, which `simulation` has resumed from and which has `its_case`.
void require_results_leading_to(const std::filesystem::path& checkpoint, const std::string& its_case,
                                const Simulation& simulation, const ResultsFolder& folder);

/// What a restart says of a key that it changes.
std::string change_text(const CaseChange& change, const Simulation& simulation);

}  // namespace meniscus
