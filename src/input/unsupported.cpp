// Keys that are read and checked, but on which a model does not act.

#include <fmt/format.h>

#include <algorithm>

#include "sections.hpp"

namespace meniscus::input {
namespace {

const Words lacking_in_sph = {
    "gravity in time", "velocity in time", "spring", "nozzles", "drains", "velocity probes", "area probes",
};

}  // namespace

void refuse_unsupported(const Entry& root, const Case& setup) {
  if (setup.model != ModelKind::sph) return;
  const Words& lacking = lacking_in_sph;
  const auto check = [&](std::string_view feature, const Entry& entry) {
    if (std::ranges::count(lacking, feature) == 0) return;
    entry.refuse(
        fmt::format("the {} model has no {}; remove this", model_names[static_cast<int>(setup.model)], feature));
  };
  if (!setup.gravity.is_constant()) check("gravity in time", root["gravity"]);
  for (const std::string_view key : {"nozzles", "drains"}) check(key, root[key]);
  for (const Entry& body : root["bodies"].items()) {
    for (const std::string_view key : {"torque", "spring"}) check(key, body[key]);
    for (const std::string_view key : {"velocity", "angular_velocity"}) {
      if (body[key].is_map()) check("velocity in time", body[key]);
    }
  }
  for (const Entry& probe : root["probes"].items()) {
    check("velocity probes", probe["velocity"]);
    for (const std::string_view key : {"section", "neck"}) check("area probes", probe[key]);
  }
}

}  // namespace meniscus::input
