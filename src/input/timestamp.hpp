#pragma once

#include <optional>
#include <string_view>

namespace meniscus::input {

/// A date, a time of day, or both, as a logger writes them.
struct Timestamp {
  long double seconds = 0.0L;  ///< since 1970, or since 0:00 if it has no date
  bool is_ambiguous = false;   ///< such as 12:30 alone, which is read as hours and minutes
};

/// Reads such as "2024-03-09 14:30", "2024-03-09T14:30:00+01:00", "9.3.2024 14:30" and "14:30:00". Throws an
/// InputError that gives the cause for a date that does not exist, or whose day and month could be swapped.
std::optional<Timestamp> parse_timestamp(std::string_view text);

}  // namespace meniscus::input
