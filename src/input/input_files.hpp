#pragma once

#include <filesystem>
#include <string>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus::input {

/// Where the files that a case names are found, and who reads them.
struct CaseFolder {
  std::filesystem::path path;
  Communicator ranks;
};

/// The bytes of a file, which only rank 0 opens. Collective; throws an InputError that starts with the path.
std::string read_input_file(const std::filesystem::path& path, std::size_t max_bytes, const Communicator& ranks);

/// The file's absolute path, for the saved case.
std::filesystem::path path_from_anywhere(const std::filesystem::path& path);

}  // namespace meniscus::input
