#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sections.hpp"

namespace meniscus::input {
namespace {

/// As many as a case can hold. It ends the comparison of tables that repeat.
constexpr std::size_t most_corners = max_document_values;

/// Both tables are linear between their corners, but one that repeats may jump at the end of its period.
std::optional<double> first_time_above(const TimeTable& low, const TimeTable& high) {
  const auto is_above = [&](double time) { return low(time) > high(time) + 1e-12; };
  if (low.largest() <= high.least()) return std::nullopt;
  const double sine_step = std::min(low.resolving_step(), high.resolving_step());
  double time = 0.0;
  for (std::size_t corner = 0; corner < most_corners; ++corner) {
    if (is_above(time)) return time;
    const double next = std::min({low.next_corner(time), high.next_corner(time), time + sine_step});
    if (std::isinf(next)) break;
    if (is_above(std::lerp(time, next, 1.0 - 1e-6))) return next;
    time = next;
  }
  return std::nullopt;
}

TimeTable read_angle(const Entry& entry) { return entry.table(quantity::angle, Range::half_turn); }

/// One angle, {advancing, receding} or `pinned`.
Wetting read_contact_angles(const Entry& entry, ModelKind model) {
  const bool is_pinned = entry.is_word("pinned");
  const bool has_two = entry.is_map() && (entry["advancing"].is_given() || entry["receding"].is_given());
  if (!is_pinned && !has_two) return {read_angle(entry.or_number(pi / 2, quantity::angle)), std::nullopt};
  if (model != ModelKind::membrane) entry.fail("only the membrane model has contact lines that stick; give one angle");
  if (is_pinned) return {pi, 0.0};
  entry.expect_keys({"advancing", "receding"});
  const TimeTable advancing = read_angle(entry["advancing"]);
  const TimeTable receding = read_angle(entry["receding"]);
  if (const std::optional<double> time = first_time_above(receding, advancing)) {
    entry["receding"].fail(fmt::format("must not exceed the advancing angle, but does at {:g} s", *time));
  }
  return {advancing, receding};
}

}  // namespace

Words with_wetting_keys(Words keys) {
  keys.insert(keys.end(), {"contact_angle", "slip", "slip_length", "microscopic_length", "line_friction"});
  return keys;
}

Wetting read_wetting(const Entry& entry, ModelKind model, const std::optional<Wetting>& inherited) {
  Wetting wetting = inherited.value_or(Wetting());
  if (!inherited || entry["contact_angle"].is_given()) {
    const Wetting angles = read_contact_angles(entry["contact_angle"], model);
    wetting.contact_angle = angles.contact_angle;
    wetting.receding_angle = angles.receding_angle;
  }
  if (!inherited || entry["slip"].is_given()) wetting.slip = entry["slip"].flag(wetting.slip);
  const auto read = [&](std::string_view key, const Quantity& kind, Range range, double& value) {
    if (model != ModelKind::membrane) refuse_in_model(entry[key], model);
    if (entry[key].is_given()) value = entry[key].number(kind, range);
    return entry[key].is_given();
  };
  if (read("slip_length", quantity::length, Range::not_negative, wetting.slip_length) && wetting.slip_length > 0.0) {
    if (wetting.slip) entry["slip_length"].fail("has no effect where the liquid slips freely; give slip: false");
    wetting.microscopic_length = wetting.slip_length;
  }
  read("microscopic_length", quantity::length, Range::positive, wetting.microscopic_length);
  read("line_friction", quantity::viscosity, Range::not_negative, wetting.line_friction);
  return wetting;
}

}  // namespace meniscus::input
