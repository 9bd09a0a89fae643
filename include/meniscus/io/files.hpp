#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "meniscus/core/error.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

// The classes here serve one rank. They throw std::system_error, naming the file; `together` and `on_root` spread it.

/// Runs `action`, and if it fails on any rank throws `Error` on all. Collective, but `action` must not be.
template <class Error = RunError, class Action>
void together(const Communicator& ranks, Action action) {
  std::optional<std::string> failure;
  try {
    action();
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  if (const std::optional<std::string> first = ranks.first_finding(failure)) throw Error(*first);
}

/// The same, with only rank 0 acting.
template <class Error = RunError, class Action>
void on_root(const Communicator& ranks, Action action) {
  together<Error>(ranks, [&] {
    if (ranks.is_root()) action();
  });
}

/// Throws InputError if several ranks could not open a file of this name together.
void require_parallel_path(const std::filesystem::path& path, const Communicator& ranks);

/// An open file or folder.
class File {
 public:
  enum class Mode { read, change, create, change_or_create };
  enum class Lock { taken, held_by_another, unsupported };

  File(std::filesystem::path path, Mode mode);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  std::int64_t size() const;
  void read(std::int64_t offset, std::span<char> bytes) const;
  void write(std::int64_t offset, std::string_view bytes);
  void truncate(std::int64_t size);
  /// Claims disk space for the first `size` bytes, where the file system can, without changing the file's size.
  void reserve(std::int64_t size);
  /// Waits until the file is on the disk.
  void sync();
  /// The lock lasts as long as this object, and holds between the nodes of a shared file system.
  Lock try_lock();
  /// False once the file has been removed, or another has taken its name.
  bool has_its_name() const;

  const std::filesystem::path& path() const { return path_; }

 private:
  [[noreturn]] void fail(std::string_view verb, int error) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// A file that is written under another name, and takes its own only when it is whole. Otherwise it is removed.
class Draft {
 public:
  static constexpr std::string_view suffix = ".partial";
  static std::filesystem::path path_for(std::filesystem::path target) { return target += suffix; }

  explicit Draft(std::filesystem::path target);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  File& file() { return file_; }
  void publish();

 private:
  std::filesystem::path target_;
  File file_;
};

/// A reader, or a crash, finds either the old text or the new.
void replace_file(const std::filesystem::path& path, std::string_view text);

/// A text file of a head, whole lines and a tail. It is well formed after each append, whose cost does not grow.
class GrowingFile {
 public:
  using LineTest = std::function<bool(std::string_view)>;

  /// Carries on the file if it exists.
  GrowingFile(const std::filesystem::path& path, std::string_view head, std::string tail);

  /// Drops everything from the first line after the head that is unfinished or fails `keep`. Returns the lines kept.
  static std::int64_t cut_back(const std::filesystem::path& path, std::string_view head, std::string_view tail,
                               const LineTest& keep);

  // These two fail if another program has cut, replaced or removed the file.
  /// Leaves the file as it was if it fails.
  void append(std::string_view lines);
  void sync();

 private:
  void require_untouched() const;

  File file_;
  std::string tail_;
  std::int64_t tail_offset_;
};

/// The whole of a short file.
std::string file_contents(const std::filesystem::path& path);

/// Whether the file exists and its first bytes are `head`.
bool file_starts_with(const std::filesystem::path& path, std::string_view head);

/// The number at the start of `text`, or NaN.
double leading_number(std::string_view text);

}  // namespace meniscus
