#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "meniscus/core/error.hpp"
#include "meniscus/core/text.hpp"
#include "meniscus/input/units.hpp"

namespace meniscus {
namespace {

/// Slurm's forms: M:S, H:M:S, D-H, D-H:M and D-H:M:S.
std::optional<double> clock_duration(std::string_view text) {
  constexpr std::array<double, 4> seconds_in = {86400.0, 3600.0, 60.0, 1.0};
  const Words halves = split(text, '-');
  Words fields = split(halves.back(), ':');
  if (halves.size() > 2 || fields.size() > 3) return std::nullopt;
  if (halves.size() == 2) fields.insert(fields.begin(), halves.front());
  const std::size_t first = halves.size() == 2 ? 0 : seconds_in.size() - fields.size();
  double seconds = 0.0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::optional<int> count = parse_digits(fields[i]);
    if (!count) return std::nullopt;
    seconds += *count * seconds_in.at(first + i);
  }
  return seconds;
}

/// A sum of terms such as "1h 30m". Here "m" is a minute; a lone bare number is seconds.
std::optional<double> spelled_duration(std::string_view text) {
  double seconds = 0.0;
  for (bool first = true; !text.empty(); first = false) {
    double count = 0.0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.data());
    const std::string_view unit = text.substr(0, text.find_first_of("0123456789"));
    text.remove_prefix(unit.size());
    if (unit.empty()) return first ? std::optional(count) : std::nullopt;
    try {
      seconds += count * parse_unit(lower_case(trimmed(unit)) == "m" ? "min" : unit, quantity::time);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }
  return seconds;
}

}  // namespace

double parse_duration(std::string_view text) {
  const bool on_a_clock = text.find_first_of(":-") != std::string_view::npos;
  const std::optional<double> seconds = on_a_clock ? clock_duration(trimmed(text)) : spelled_duration(trimmed(text));
  if (!seconds || !std::isfinite(*seconds) || *seconds <= 0.0) {
    throw InputError(fmt::format("\"{}\" is not a duration such as 90s, 3:50:00 or 1-12:00:00", excerpt(text)));
  }
  return *seconds;
}

}  // namespace meniscus
