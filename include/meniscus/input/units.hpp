#pragma once

#include <string_view>

namespace meniscus {

/// Powers of the base units. An angle counts as a dimension, so that it cannot pass for a plain number.
struct Dimension {
  int length = 0;
  int mass = 0;
  int time = 0;
  int angle = 0;

  bool operator==(const Dimension&) const = default;
};

/// A kind of value, and how messages speak of it.
struct Quantity {
  std::string_view name;
  Dimension dimension;
  std::string_view example;
};

namespace quantity {

inline constexpr Quantity number{"a plain number", {}, "1.5"};
inline constexpr Quantity length{"a length", {.length = 1}, "0.5 mm"};
inline constexpr Quantity mass{"a mass", {.mass = 1}, "0.5 g"};
inline constexpr Quantity time{"a time", {.time = 1}, "10 ms"};
inline constexpr Quantity angle{"an angle", {.angle = 1}, "120 deg"};
inline constexpr Quantity velocity{"a velocity", {.length = 1, .time = -1}, "2 cm/s"};
inline constexpr Quantity angular_velocity{"an angular velocity", {.time = -1, .angle = 1}, "3 rad/s"};
inline constexpr Quantity acceleration{"an acceleration", {.length = 1, .time = -2}, "9.81 m/s2"};
inline constexpr Quantity density{"a density", {.length = -3, .mass = 1}, "7.9 g/cm3"};
inline constexpr Quantity viscosity{"a dynamic viscosity", {.length = -1, .mass = 1, .time = -1}, "1 mPa s"};
inline constexpr Quantity kinematic_viscosity{"a kinematic viscosity", {.length = 2, .time = -1}, "5 cSt"};
inline constexpr Quantity diffusivity{"a diffusivity", {.length = 2, .time = -1}, "1e-9 m2/s"};
inline constexpr Quantity rate{"a rate", {.time = -1}, "30 1/s"};
inline constexpr Quantity frequency{"a frequency", {.time = -1}, "30 Hz"};
inline constexpr Quantity tension{"a surface tension", {.mass = 1, .time = -2}, "72.8 mN/m"};
inline constexpr Quantity force{"a force", {.length = 1, .mass = 1, .time = -2}, "0.2 mN"};
inline constexpr Quantity torque{"a torque", {.length = 2, .mass = 1, .time = -2}, "2 uN m"};
inline constexpr Quantity stiffness{"a stiffness", {.mass = 1, .time = -2}, "0.1 N/m"};
inline constexpr Quantity damping{"a damping", {.mass = 1, .time = -1}, "2 mN s/m"};
inline constexpr Quantity pressure{"a pressure", {.length = -1, .mass = 1, .time = -2}, "0.2 kPa"};
inline constexpr Quantity volume{"a volume", {.length = 3}, "2 uL"};
inline constexpr Quantity discharge{"a discharge", {.length = 3, .time = -1}, "2 m3/s"};

}  // namespace quantity

// The parsers throw an InputError that gives the cause; the caller adds the place.

/// The SI value of a number with an optional unit. A bare number is SI, but a bare angle is in degrees.
double parse_quantity(std::string_view text, const Quantity& kind);

/// The SI value of one `unit`, such as "mm".
double parse_unit(std::string_view unit, const Quantity& kind);

/// Whether `text` is a unit of this kind, and whether it is a number with such a unit. These throw nothing.
bool is_unit_of(std::string_view text, const Quantity& kind);
bool is_quantity_of(std::string_view text, const Quantity& kind);

/// The seconds in "90s", "1.5 h", "1h30m" or Slurm's "50:00", "3:50:00", "1-12" and "1-12:00:00".
double parse_duration(std::string_view text);

}  // namespace meniscus
