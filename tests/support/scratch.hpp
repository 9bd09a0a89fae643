#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// A test with a temporary folder that all ranks share. Its methods are collective.
class ScratchTest : public testing::Test {
 protected:
  ScratchTest() {
    std::string name = std::filesystem::temp_directory_path() / "meniscus-XXXXXX";
    if (ranks.is_root() && mkdtemp(name.data()) == nullptr) abort_job("cannot make a temporary folder");
    scratch = std::filesystem::canonical(ranks.broadcast(name));
  }

  ~ScratchTest() override {
    change_files([&] { std::filesystem::remove_all(scratch); });
  }

  /// Rank 0 acts while the others wait.
  template <class Action>
  void change_files(Action action) const {
    ranks.barrier();
    if (ranks.is_root()) action();
    ranks.barrier();
  }

  void write_text(const std::filesystem::path& path, const std::string& text) const {
    change_files([&] {
      std::filesystem::create_directories(path.parent_path());
      std::ofstream(path, std::ios::binary) << text;
    });
  }

  const Communicator ranks = Communicator::world();
  std::filesystem::path scratch;
};

inline std::string text_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// For EXPECT_PRED2, which then shows both texts.
inline bool contains(const std::string& text, const std::string& part) { return occurrences(text, part) > 0; }

/// The message of the error that `action` throws.
template <class Error, class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// Stands in for a full disk: while it lives, no file can grow beyond a size.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace meniscus
