#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

namespace meniscus {

// Under mpirun standard output is a terminal even when the job writes to a log, but standard error is not.
Console::Console(const Communicator& ranks, bool quiet)
    : is_root_(ranks.is_root()),
      speaks_(is_root_ && !quiet),
      is_terminal_(isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {}

void Console::erase_status() {
  if (shows_status_) std::cout << "\r\x1b[K" << std::flush;
  shows_status_ = false;
}

void Console::say(std::string_view line) {
  erase_status();
  if (speaks_) std::cout << line << '\n' << std::flush;
}

void Console::show_status(std::string_view line) {
  if (!is_terminal_ || !speaks_) return say(line);
  std::cout << '\r' << line << "\x1b[K" << std::flush;
  shows_status_ = true;
}

void Console::warn(std::string_view line) { complain(fmt::format("warning: {}", line)); }

void Console::complain(std::string_view line) {
  erase_status();
  if (is_root_) std::cerr << fmt::format("{}\n", line);
}

std::string duration_text(double seconds) {
  if (seconds < 59.5) return fmt::format("{:.{}f} s", seconds, seconds < 10.0 ? 1 : 0);
  const long long whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string memory_text(double bytes) {
  const double mebibytes = bytes / (1 << 20);
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", std::ceil(mebibytes))
                          : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

}  // namespace meniscus
