#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "meniscus/io/files.hpp"

namespace meniscus {

/// The names of a run's files, and which files are Meniscus's to remove. What touches the disk serves one rank.
class ResultsFolder {
 public:
  using Path = std::filesystem::path;

  /// Every series that a model may have, with the one to look at first in front.
  static constexpr std::array<std::string_view, 5> series_names = {"surface", "particles", "bodies", "grid", "terrain"};

  explicit ResultsFolder(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }
  Path summary() const { return path_ / "summary.json"; }
  Path table(std::string_view name) const;
  Path series(std::string_view name) const;
  Path frame(std::int64_t step) const;
  Path checkpoint(std::int64_t step) const;
  /// The arrays that are the same in every frame.
  Path fixed_arrays() const { return frames_folder() / "fixed.h5"; }

  /// Throws InputError unless a run may write here.
  void require_usable() const;

  /// The case that gave the results of a step, if the folder has it.
  std::optional<std::string> case_at(std::int64_t step) const;
  /// Makes this the case of every step.
  void save_case(std::string_view text) const;
  /// Makes `text` the case of what follows `step`, and keeps `earlier` as that of the results so far.
  void change_case(std::int64_t step, std::string_view earlier, std::string_view text) const;

  bool holds_results() const;
  /// The oldest first.
  std::vector<Path> checkpoints() const;

  /// Removes the results and their cases, and no other file.
  void clear() const;
  /// Where results wait until the run that overwrites them has a checkpoint.
  Path retired() const { return path_ / "before_overwrite"; }
  /// Moves the results there. If some wait already, these ones have no checkpoint and are the lesser loss.
  void retire() const;
  void drop_retired() const;
  /// Removes the summary, drafts, and the checkpoints after `step`.
  void drop_checkpoints_after(std::int64_t step) const;
  void drop_frames_after(std::int64_t step) const;
  void keep_newest_checkpoints(int count) const;
  /// Renames a checkpoint so that it is neither used nor counted.
  static void mark_damaged(const Path& checkpoint);
  /// Renames a file to `<name>_until_step_<step>`, with a further number if that is taken. Returns the new path.
  static Path set_aside(const Path& file, std::int64_t step);

 private:
  Path frames_folder() const { return path_ / "frames"; }
  Path checkpoints_folder() const { return path_ / "checkpoints"; }
  std::vector<Path> tables_and_series() const;
  /// Checkpoints come before what leads to them.
  std::vector<Path> own_files() const;
  Path saved_case() const { return path_ / "case.yaml"; }

  Path path_;
};

}  // namespace meniscus
