#include "meniscus/io/summary.hpp"

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

namespace meniscus {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array status_names = {"finished", "stopped", "failed"};  // in the order of RunStatus

}  // namespace

std::string json_text(const Summary& summary) {
  Json json;
  json["status"] = status_names.at(static_cast<std::size_t>(summary.status));
  if (!summary.reason.empty()) json["reason"] = summary.reason;
  json["model"] = summary.model;
  json["version"] = summary.version;
  json["steps"] = summary.moment.step;
  json["time"] = summary.moment.time;
  json["ranks"] = summary.peak_memory_bytes.size();
  json["wall_seconds"] = summary.wall_seconds;
  json["peak_memory_bytes"] = summary.peak_memory_bytes;
  json["timers"] = summary.timers;
  json["petsc_options"] = summary.petsc_options;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';  // a path in a reason need not be UTF-8
}

std::optional<RunStatus> status_in(const std::filesystem::path& path) {
  const Json json = Json::parse(std::ifstream(path), nullptr, false);
  for (std::size_t i = 0; json.contains("status") && i < status_names.size(); ++i) {
    if (json["status"] == status_names.at(i)) return static_cast<RunStatus>(i);
  }
  return std::nullopt;
}

}  // namespace meniscus
