#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/io/moment.hpp"

namespace meniscus {

enum class RunStatus { finished, stopped, failed };

/// How a run ended: the contents of summary.json.
struct Summary {
  RunStatus status = RunStatus::finished;
  std::string reason;  ///< why it stopped or failed
  std::string model;
  std::string version;
  Moment moment;
  double wall_seconds = 0.0;
  std::vector<std::int64_t> peak_memory_bytes;  ///< by rank
  std::map<std::string, double> timers;         ///< seconds by phase
  std::string petsc_options = {};
};

std::string json_text(const Summary& summary);

/// How the run ended, if the file is a summary.
std::optional<RunStatus> status_in(const std::filesystem::path& path);

}  // namespace meniscus
