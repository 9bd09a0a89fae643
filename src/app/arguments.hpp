#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "meniscus/app/run.hpp"

namespace meniscus {

struct Arguments {
  enum class Verb { run, check, reply };

  Verb verb = Verb::reply;
  std::string reply;  ///< the help or the version
  std::filesystem::path case_path;
  std::filesystem::path files;  ///< the folder of the meshes and maps, if it is not the case's
  std::vector<std::string> overrides;
  RunOptions run;
};

/// Throws InputError.
Arguments parse_arguments(const std::vector<std::string>& words);

}  // namespace meniscus
