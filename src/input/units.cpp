#include "meniscus/input/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "meniscus/core/error.hpp"
#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

/// Sizes are long doubles, so that "0.5 mm" rounds to the same double as 0.0005.
struct Unit {
  long double size = 1.0L;
  Dimension dimension;

  void multiply(const Unit& factor, int power) {
    size *= std::pow(factor.size, power);
    dimension.length += power * factor.dimension.length;
    dimension.mass += power * factor.dimension.mass;
    dimension.time += power * factor.dimension.time;
    dimension.angle += power * factor.dimension.angle;
  }
};

constexpr long double half_turn = std::numbers::pi_v<long double>;
constexpr Dimension force = quantity::force.dimension;
constexpr Dimension energy = quantity::torque.dimension;
constexpr Dimension pressure = quantity::pressure.dimension;
constexpr Dimension volume = quantity::volume.dimension;

/// Each unit's spellings, in lower case.
constexpr std::pair<std::string_view, Unit> units[] = {
    {"km", {1e3L, quantity::length.dimension}},
    {"m meter meters metre metres", {1.0L, quantity::length.dimension}},
    {"dm", {1e-1L, quantity::length.dimension}},
    {"cm centimeter centimeters centimetre centimetres", {1e-2L, quantity::length.dimension}},
    {"mm millimeter millimeters millimetre millimetres", {1e-3L, quantity::length.dimension}},
    {"um micron microns micrometer micrometers micrometre micrometres", {1e-6L, quantity::length.dimension}},
    {"nm", {1e-9L, quantity::length.dimension}},
    {"in inch inches", {0.0254L, quantity::length.dimension}},
    {"ft foot feet", {0.3048L, quantity::length.dimension}},
    {"l liter litre", {1e-3L, volume}},
    {"ml cc", {1e-6L, volume}},
    {"ul", {1e-9L, volume}},
    {"nl", {1e-12L, volume}},
    {"cumec cumecs cms", {1.0L, quantity::discharge.dimension}},
    {"cfs", {0.028316846592L, quantity::discharge.dimension}},
    {"kg", {1.0L, quantity::mass.dimension}},
    {"g gram grams", {1e-3L, quantity::mass.dimension}},
    {"mg", {1e-6L, quantity::mass.dimension}},
    {"ug", {1e-9L, quantity::mass.dimension}},
    {"lb", {0.45359237L, quantity::mass.dimension}},
    {"d day days", {86400.0L, quantity::time.dimension}},
    {"h hr hrs hour hours", {3600.0L, quantity::time.dimension}},
    {"min mins minute minutes", {60.0L, quantity::time.dimension}},
    {"s sec secs second seconds", {1.0L, quantity::time.dimension}},
    {"ms msec millisecond milliseconds", {1e-3L, quantity::time.dimension}},
    {"us microsecond microseconds", {1e-6L, quantity::time.dimension}},
    {"ns", {1e-9L, quantity::time.dimension}},
    {"hz", {1.0L, quantity::frequency.dimension}},
    {"khz", {1e3L, quantity::frequency.dimension}},
    {"rad radian radians", {1.0L, quantity::angle.dimension}},
    {"deg degree degrees", {half_turn / 180, quantity::angle.dimension}},
    {"rev turn turns", {2 * half_turn, quantity::angle.dimension}},
    {"rpm", {half_turn / 30, quantity::angular_velocity.dimension}},
    {"n", {1.0L, force}},
    {"mn", {1e-3L, force}},
    {"un", {1e-6L, force}},
    {"nn", {1e-9L, force}},
    {"pn", {1e-12L, force}},
    {"dyn dyne dynes", {1e-5L, force}},
    {"j", {1.0L, energy}},
    {"mj", {1e-3L, energy}},
    {"erg", {1e-7L, energy}},
    {"pa", {1.0L, pressure}},
    {"kpa", {1e3L, pressure}},
    {"bar", {1e5L, pressure}},
    {"atm", {101325.0L, pressure}},
    {"mpa", {1e-3L, pressure}},
    {"upa", {1e-6L, pressure}},
    {"pas", {1.0L, quantity::viscosity.dimension}},
    {"p poise", {0.1L, quantity::viscosity.dimension}},
    {"cp cps centipoise mpas", {1e-3L, quantity::viscosity.dimension}},
    {"st stokes", {1e-4L, quantity::kinematic_viscosity.dimension}},
    {"cst centistokes", {1e-6L, quantity::kinematic_viscosity.dimension}},
};

/// What word processors and papers print, and its plain form.
constexpr std::pair<std::string_view, std::string_view> typography[] = {
    {"\u00b5", "u"}, {"\u03bc", "u"}, {"°", "deg"},    {"º", "deg"},    {"¹", "1"},      {"²", "2"},
    {"³", "3"},      {"⁻", "-"},      {"\u2212", "-"}, {"\u2013", "-"}, {"\u00b7", " "}, {"\u22c5", " "},
    {"\u00a0", " "}, {"\u2009", " "}, {"\u202f", " "}, {"\t", " "},     {"**", "^"},
};

std::string plain_form(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto* sign = std::ranges::find_if(typography, [&](const auto& pair) { return text.starts_with(pair.first); });
    const bool found = sign != std::end(typography);
    plain += found ? sign->second : text.substr(0, 1);
    text.remove_prefix(found ? sign->first.size() : 1);
  }
  return std::string(trimmed(plain));
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Case is ignored, except that "Mm" or "MPa" would mean mega, and is not read as milli.
std::optional<Unit> named_unit(std::string_view name) {
  const std::string lower = lower_case(name);
  if (name == "Mm" || name == "Mg" || name == "Ms" || name.starts_with("MPa")) return std::nullopt;
  for (const auto& [spellings, unit] : units) {
    if (std::ranges::count(split(spellings, ' '), lower) > 0) return unit;
  }
  return std::nullopt;
}

/// Takes a power such as "3", "^3" or "-1" off the front of `text`, where there is one.
int take_power(std::string_view& text) {
  const std::size_t caret = text.starts_with('^') ? 1 : 0;
  const bool negative = text.substr(caret).starts_with('-');
  const std::size_t digit = caret + (negative ? 1 : 0);
  if (digit >= text.size() || !is_digit(text[digit])) return 1;
  const int power = text[digit] - '0';
  text.remove_prefix(digit + 1);
  return negative ? -power : power;
}

/// A product of powers of named units. Whatever follows a slash is below the line.
std::optional<Unit> compound_unit(std::string_view text) {
  constexpr std::string_view separators = " *.-()/";
  if (text.empty() || text.starts_with('.') || text.starts_with('-') || text.ends_with('/')) return std::nullopt;
  if (trimmed(text).starts_with("1/")) text.remove_prefix(text.find('/'));
  Unit product;
  int side = 1;
  while (!text.empty()) {
    if (separators.find(text.front()) != std::string_view::npos) {
      if (text.front() == '/') side = -1;
      text.remove_prefix(1);
      continue;
    }
    const std::string_view name =
        text.substr(0, std::min(text.find_first_of(separators), text.find_first_of("^0123456789")));
    const std::optional<Unit> factor = named_unit(name);
    if (!factor) return std::nullopt;
    text.remove_prefix(name.size());
    product.multiply(*factor, side * take_power(text));
  }
  return product;
}

[[noreturn]] void reject(std::string_view text, const Quantity& kind, std::string_view cause) {
  throw InputError(fmt::format("\"{}\" {}; expected {}, such as {}", excerpt(text), cause, kind.name, kind.example));
}

long double unit_size(std::string_view plain_unit, std::string_view text, const Quantity& kind) {
  const std::optional<Unit> unit = compound_unit(plain_unit);
  if (!unit) reject(text, kind, "has an unknown unit");
  if (unit->dimension != kind.dimension) reject(text, kind, "has the wrong dimension");
  return unit->size;
}

/// Takes a finite decimal number off the front of `text`.
template <class Real>
std::optional<Real> take_number(std::string_view& text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Real value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || !std::isfinite(value)) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

}  // namespace

double parse_quantity(std::string_view text, const Quantity& kind) {
  const std::string plain = plain_form(text);
  std::string_view unit = plain;
  const std::optional<long double> number = take_number<long double>(unit);
  if (!number) reject(text, kind, "is not a finite number");
  if (unit.starts_with(',')) reject(text, kind, "has a comma, but numbers take a decimal point and no separators");
  if (unit.empty() && kind.dimension == quantity::angle.dimension) unit = "deg";

  std::string_view bare = plain;  // read again as a double, since rounding twice could change the last bit
  const std::optional<double> value =
      unit.empty() ? take_number<double>(bare) : static_cast<double>(*number * unit_size(unit, text, kind));
  if (!value || !std::isfinite(*value)) reject(text, kind, "is out of range");
  return *value;
}

bool is_unit_of(std::string_view text, const Quantity& kind) {
  const std::optional<Unit> unit = compound_unit(plain_form(text));
  return unit && unit->dimension == kind.dimension;
}

bool is_quantity_of(std::string_view text, const Quantity& kind) {
  const std::string plain = plain_form(text);
  std::string_view unit = plain;
  return take_number<double>(unit) && is_unit_of(unit, kind);
}

double parse_unit(std::string_view unit, const Quantity& kind) {
  const Quantity bare{kind.name, kind.dimension, kind.example.substr(kind.example.find(' ') + 1)};
  return static_cast<double>(unit_size(plain_form(unit), unit, bare));
}

}  // namespace meniscus
