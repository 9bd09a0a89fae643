#pragma once

#include <array>
#include <compare>

#include "meniscus/core/vec.hpp"

namespace meniscus {

/// Names a side of the tank, a body, or no solid at all. Its number is that of frames and checkpoints: -1 for none,
/// the lower and upper sides along x, y and z, then the bodies.
class SolidId {
 public:
  static constexpr int sides = 6;

  constexpr SolidId() = default;
  static constexpr SolidId from_number(int number) { return SolidId(number); }
  static constexpr SolidId lower_side(int axis) { return SolidId(2 * axis); }
  static constexpr SolidId upper_side(int axis) { return SolidId(2 * axis + 1); }
  static constexpr SolidId of_body(int index) { return SolidId(sides + index); }

  constexpr int number() const { return number_; }
  constexpr bool is_side() const { return number_ >= 0 && number_ < sides; }
  constexpr bool is_body() const { return number_ >= sides; }
  /// A body's place in the case's list.
  constexpr int body() const { return number_ - sides; }

  // These are for a side.
  constexpr int axis() const { return number_ / 2; }
  constexpr bool is_upper() const { return number_ % 2 == 1; }
  Vec3 inward() const { return (is_upper() ? -1.0 : 1.0) * Vec3::Unit(axis()); }
  double coordinate(const Bounds& tank) const { return is_upper() ? tank.max()[axis()] : tank.min()[axis()]; }

  constexpr auto operator<=>(const SolidId&) const = default;

 private:
  explicit constexpr SolidId(int number) : number_(number) {}

  int number_ = -1;
};

inline constexpr SolidId no_solid;
inline constexpr SolidId tank_floor = SolidId::lower_side(2);
inline constexpr SolidId tank_lid = SolidId::upper_side(2);
inline constexpr std::array tank_sides = {SolidId::lower_side(0),
                                          SolidId::upper_side(0),
                                          SolidId::lower_side(1),
                                          SolidId::upper_side(1),
                                          tank_floor,
                                          tank_lid};
/// As a case calls them.
inline constexpr std::array side_names = {"x_min", "x_max", "y_min", "y_max", "floor", "lid"};

}  // namespace meniscus
