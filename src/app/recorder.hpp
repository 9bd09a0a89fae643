#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "meniscus/app/simulation.hpp"
#include "meniscus/io/folder_lock.hpp"
#include "meniscus/io/results_folder.hpp"
#include "meniscus/io/summary.hpp"
#include "restart.hpp"
#include "tables.hpp"

namespace meniscus {

/// Writes a simulation's present state to its folder. Every call is collective, and throws RunError if it cannot write.
///
/// The folder changes only when it is opened, which may wait until the run has taken a step. So the recorder first
/// notes how the run began.
class Recorder {
 public:
  /// Locks the folder. Throws InputError if it cannot be used.
  Recorder(const std::filesystem::path& folder, std::string case_text, Simulation& simulation,
           const Communicator& ranks, Console& console);

  const ResultsFolder& folder() const { return folder_; }
  const std::string& case_text() const { return case_text_; }
  /// Whether it did when it was locked.
  bool held_results() const { return held_results_; }
  bool is_open() const { return is_open_; }

  /// The simulation is at time 0.
  void note_start();
  /// The simulation is at this point of a run of the case `earlier`.
  void note_resumption(const RestartPoint& point, std::string earlier, bool probes_change);

  // Each of these then writes what was noted.
  /// Retires every result in the folder. They go with the first checkpoint.
  void open_empty();
  /// Removes what an earlier start of the same case wrote.
  void open_anew();
  /// Keeps the folder's results up to the resumption.
  void open_at_resumption();

  void write_rows();
  void write_frame();
  /// Does nothing if the step has its checkpoint already.
  void write_checkpoint();
  void write_summary(const Summary& summary);

 private:
  struct Beginning {
    Moment moment;
    Report report;
    std::vector<Frame> frames = {};
    RestartPoint point = {};
    std::string case_text = {};  ///< that led to it
    Tables::Past past = Tables::Past::none;
  };

  void write_start();

  ResultsFolder folder_;
  std::string case_text_;
  Simulation& simulation_;
  Communicator ranks_;
  Console& console_;
  std::optional<FolderLock> lock_;  ///< on rank 0
  std::optional<Tables> tables_;    ///< on rank 0
  bool held_results_ = false;
  bool is_open_ = false;
  std::optional<Beginning> beginning_;
  std::optional<std::int64_t> checkpointed_step_;
};

}  // namespace meniscus
