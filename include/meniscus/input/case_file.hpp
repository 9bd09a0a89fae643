#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "meniscus/input/case.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

inline constexpr std::size_t max_case_file_bytes = 4 << 20;
inline constexpr double max_cells = 2e9;  ///< of the membrane model, since PETSc's indices have 32 bits
inline constexpr double max_steps = 1e9;  ///< beyond this, rounding blurs the multiples of a step

/// A case and what is known of its text.
struct CaseFile {
  Case setup;
  std::string text;              ///< in SI, with every default and absolute paths; it reads back to the same bits
  std::string spacing_location;  ///< such as "clip.yaml:7: domain.spacing", to start a message about the grid
  std::string model_location;    ///< likewise, about the choice of model
  std::string device_location;   ///< and of the device
};

/// Reads and checks a case and its meshes, after applying `overrides` such as "time.end=2s". Only rank 0 opens files.
/// Those that the case names are found in the folder `files`, or else beside it. Collective; throws InputError.
CaseFile load_case(const std::filesystem::path& path, const Communicator& ranks,
                   const std::vector<std::string>& overrides = {}, const std::filesystem::path& files = {});

/// The same for a text in memory. `path` names it in messages.
CaseFile parse_case(const std::string& text, const std::filesystem::path& path, const Communicator& ranks,
                    const std::vector<std::string>& overrides = {}, const std::filesystem::path& files = {});

/// The word for a model in case files.
std::string model_name(ModelKind model);

}  // namespace meniscus
