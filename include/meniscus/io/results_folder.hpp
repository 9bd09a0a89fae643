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

  /// Checks, without writing, that a run may use the folder, and locks it against other runs if it exists.
  void claim();
  /// Makes the folder if need be, and locks it.
  void create();
  void save_case(std::string_view case_text) const;

  bool holds_results() const;
  /// The oldest first.
  std::vector<Path> checkpoints() const;

  /// Removes the results, and no other file.
  void clear() const;
  /// Removes the summary, drafts, and the checkpoints after `step`.
  void drop_checkpoints_after(std::int64_t step) const;
  void drop_frames_after(std::int64_t step) const;
  void keep_newest_checkpoints(int count) const;
  /// Renames a checkpoint so that it is neither used nor counted.
  static void set_aside(const Path& damaged_checkpoint);

 private:
  Path frames_folder() const { return path_ / "frames"; }
  Path checkpoints_folder() const { return path_ / "checkpoints"; }
  std::vector<Path> tables_and_series() const;
  void lock();

  Path path_;
  std::optional<File> lock_;
};

}  // namespace meniscus
