#include "meniscus/io/summary.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "meniscus/io/files.hpp"

namespace meniscus {
namespace {

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter < ' ' ? fmt::format("\\u{:04x}", letter) : std::string(1, static_cast<char>(letter));
  }
  return quoted + '"';
}

std::string opening(RunStatus status) {
  constexpr std::array<std::string_view, 3> names = {"finished", "stopped", "failed"};
  return fmt::format("{{\n  \"status\": \"{}\",\n", names.at(static_cast<std::size_t>(status)));
}

}  // namespace

std::string json_text(const Summary& summary) {
  std::vector<std::string> timers;
  for (const auto& [phase, seconds] : summary.timers) {
    timers.push_back(fmt::format("\n    {}: {:.6f}", json_string(phase), seconds));
  }
  std::string text = opening(summary.status);
  const auto add = [&](std::string_view key, const auto& value) { text += fmt::format("  \"{}\": {},\n", key, value); };
  if (!summary.reason.empty()) add("reason", json_string(summary.reason));
  add("model", json_string(summary.model));
  add("version", json_string(summary.version));
  add("steps", summary.moment.step);
  add("time", summary.moment.time);
  add("ranks", summary.peak_memory_bytes.size());
  add("wall_seconds", fmt::format("{:.6f}", summary.wall_seconds));
  add("peak_memory_bytes", fmt::format("[{}]", fmt::join(summary.peak_memory_bytes, ", ")));
  return text + fmt::format("  \"timers\": {{{}\n  }}\n}}\n", fmt::join(timers, ","));
}

bool summary_has_status(const std::filesystem::path& path, RunStatus status) {
  return file_starts_with(path, opening(status));
}

}  // namespace meniscus
