#pragma once

#include <string>
#include <string_view>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// Prints on rank 0 only, and never fails: a closed pipe or a full log must not end a run.
class Console {
 public:
  explicit Console(const Communicator& ranks, bool quiet = false);

  /// A line on standard output, unless quiet.
  void say(std::string_view line);
  /// Like `say`, but on a terminal the next line takes its place.
  void show_status(std::string_view line);
  void warn(std::string_view line);
  void complain(std::string_view line);

  bool is_terminal() const { return is_terminal_; }

 private:
  void erase_status();

  bool is_root_;
  bool speaks_;
  bool is_terminal_;
  bool shows_status_ = false;
};

/// Such as "42 s", "7:05" or "3:50:00".
std::string duration_text(double seconds);
/// Such as "1.5 GiB".
std::string memory_text(double bytes);

}  // namespace meniscus
