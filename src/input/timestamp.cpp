#include "timestamp.hpp"

#include <fmt/format.h>

#include <chrono>
#include <regex>
#include <string>

#include "meniscus/core/error.hpp"
#include "meniscus/core/table_text.hpp"

namespace meniscus::input {
namespace {

double number_of(const std::ssub_match& digits) { return table_number(digits.str()).value_or(0.0); }

/// Takes a date off the front of `text`.
std::optional<double> take_date(std::string& text) {
  static const std::regex pattern(R"(^(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})(T|,? +|$))");
  std::smatch parts;
  if (!std::regex_search(text, parts, pattern)) return std::nullopt;
  const bool year_is_first = parts[1].length() == 4;
  if (!year_is_first && (parts[2] != "." || parts[4].length() != 4)) {
    throw InputError(fmt::format("the order of day, month and year in {} is not certain; write dates as 2024-03-09",
                                 quoted_word(text)));
  }
  const std::chrono::year_month_day date(std::chrono::year(std::stoi(parts[year_is_first ? 1 : 4])),
                                         std::chrono::month(std::stoi(parts[3])),
                                         std::chrono::day(std::stoi(parts[year_is_first ? 4 : 1])));
  if (!date.ok()) throw InputError(fmt::format("{} is no date; write dates as 2024-03-09", quoted_word(text)));
  text = parts.suffix();
  return std::chrono::duration<double>(std::chrono::sys_days(date).time_since_epoch()).count();
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view whole) {
  static const std::regex clock(
      R"((\d+):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([AP])M)? ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?)", std::regex::icase);
  if (whole.size() > 64) return std::nullopt;
  std::string text(whole);
  const std::optional<double> date = take_date(text);
  if (date && text.empty()) return Timestamp{*date};
  std::smatch parts;
  if (!std::regex_match(text, parts, clock)) return std::nullopt;
  double hours = number_of(parts[1]);
  if (parts[4].matched) hours = (hours == 12.0 ? 0.0 : hours) + (lower_case(parts[4].str()) == "p" ? 12.0 : 0.0);
  const double zone = (parts[5] == "-" ? -1.0 : 1.0) * (3600.0 * number_of(parts[6]) + 60.0 * number_of(parts[7]));
  const long double in_day = 3600.0L * hours + 60.0L * number_of(parts[2]) + number_of(parts[3]) - zone;
  return Timestamp{date.value_or(0.0) + in_day, !date && !parts[3].matched && !parts[4].matched};
}

}  // namespace meniscus::input
