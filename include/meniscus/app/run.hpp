#pragma once

#include <filesystem>
#include <optional>

#include "meniscus/app/models.hpp"
#include "meniscus/app/stopping.hpp"
#include "meniscus/input/case_file.hpp"
#include "meniscus/io/summary.hpp"

namespace meniscus {

struct RunOptions {
  /// What to do about results that are already in the folder.
  enum class Earlier { refuse, overwrite, restart };

  std::filesystem::path output;
  Earlier earlier = Earlier::refuse;
  std::filesystem::path checkpoint = {};  ///< to restart from; the folder's newest if empty
  std::optional<double> walltime = {};    ///< s, on the clock `job`
  Stopwatch job = {};
  bool quiet = false;
};

/// Runs a case until it ends, fails or is told to stop, and writes its results: what `meniscus run` does.
/// Collective. Throws InputError before it writes anything; every later failure is in the summary.
Summary run_case(const CaseFile& file, const RunOptions& options, const Communicator& ranks,
                 const ModelMaker& make = make_model);

}  // namespace meniscus
