#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "meniscus/app/simulation.hpp"
#include "meniscus/io/results_folder.hpp"
#include "meniscus/io/summary.hpp"
#include "restart.hpp"
#include "tables.hpp"

namespace meniscus {

/// Writes a simulation's present state to its folder. Every call is collective, and throws RunError if it cannot write.
class Recorder {
 public:
  /// Writes nothing yet. Throws InputError if the folder cannot be used.
  Recorder(const std::filesystem::path& folder, std::string case_text, Simulation& simulation,
           const Communicator& ranks);

  const ResultsFolder& folder() const { return folder_; }
  bool is_open() const { return is_open_; }
  bool holds_results() const;
  /// Whether the folder's results are those that led to the simulation's present.
  bool holds_the_present() const;

  /// Comes before either way of opening it. Throws InputError.
  void create_folder();
  /// Removes the folder's results.
  void open_afresh();
  /// Keeps the folder's results up to the simulation's present.
  void open_at(const RestartPoint& point);

  void write_rows();
  void write_frame();
  /// Does nothing if the step has its checkpoint already.
  void write_checkpoint();
  void write_summary(const Summary& summary);

 private:
  template <class Question>
  bool ask_root(Question question) const;

  ResultsFolder folder_;
  std::string case_text_;
  Simulation& simulation_;
  Communicator ranks_;
  bool is_open_ = false;
  std::optional<Tables> tables_;  ///< on rank 0
  std::optional<std::int64_t> checkpointed_step_;
};

}  // namespace meniscus
