#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "meniscus/io/files.hpp"

namespace meniscus {

/// Keeps other runs out of a folder while it lives. It makes the folder if need be, and removes it again if nothing
/// was put there. It serves one rank.
class FolderLock {
 public:
  /// Throws InputError if another run has the folder.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  /// False on a file system without locks.
  bool holds() const { return holds_; }

 private:
  std::vector<std::filesystem::path> made_;  ///< the innermost first
  std::optional<File> file_;
  bool holds_ = false;
};

}  // namespace meniscus
