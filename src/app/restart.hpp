#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "meniscus/app/saving.hpp"
#include "meniscus/io/results_folder.hpp"

namespace meniscus {

// The functions that take ranks are collective. They throw InputError, and change no file.

struct RestartPoint {
  std::filesystem::path checkpoint;
  std::vector<std::filesystem::path> damaged = {};  ///< newer checkpoints, which were skipped
};

/// What a restart may not change, a line for each part: the model, the grid, and the bodies' names and shapes.
std::string identity_of(const Case& setup);

/// The newest sound checkpoint in the folder, or nothing if there never was one.
std::optional<RestartPoint> newest_restart_point(const ResultsFolder& folder, const Communicator& ranks,
                                                 Console& console);
RestartPoint restart_point_at(const std::filesystem::path& checkpoint, const Communicator& ranks);

}  // namespace meniscus
