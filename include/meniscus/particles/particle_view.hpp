#pragma once

#include <array>
#include <cstdint>

#include "meniscus/core/id.hpp"
#include "meniscus/parallel/columns.hpp"
#include "meniscus/particles/lane_arithmetic.hpp"

namespace meniscus {

/// All that a particle carries from one step to the next.
struct Particle {
  Double3 position;  ///< in spacings from the tank's origin
  Id id = 0;
  Float3 velocity = {};            ///< m/s
  float pressure = 0.0F;           ///< Pa
  float cohesive_pressure = 0.0F;  ///< Pa: the part of that which only resists the model's own cohesion
  float crowding = 0.0F;           ///< spacings^2: the potential that last moved the particles to their rest density
  float exposure = 0.0F;           ///< 1 at the free surface, and 0 deep inside
};

/// Positions in fixed point, modulo 4096 spacings. The offset between two near particles is then exact in single
/// precision, however far they are from the origin. A site holds its coordinates' bits in floats.
namespace site {

inline constexpr float resolution = 0x1p-20F;

PORTABLE inline std::uint32_t coordinate(double x) {
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(x / resolution));
}

/// With the pressure as the scalar.
PORTABLE inline lanes::Quad of(const Particle& particle) {
  const auto along = [](double x) { return lanes::with_bits(coordinate(x)); };
  return {{{along(particle.position.x), along(particle.position.y), along(particle.position.z)}, particle.pressure}};
}

/// a - b in spacings.
template <class Number>
PORTABLE Vector3<Number> offset(const Vector3<Number>& a, const Vector3<Number>& b) {
  const auto along = [](Number p, Number q) {
    return resolution * lanes::signed_value(lanes::bits_of(p) - lanes::bits_of(q));
  };
  return {along(a.x, b.x), along(a.y, b.y), along(a.z, b.z)};
}

}  // namespace site

/// The indices [first, last).
struct IndexRange {
  int first = 0;
  int last = 0;

  PORTABLE int size() const { return last - first; }
};

/// In spacings.
inline constexpr int column_width = 2;

/// The column that holds a position, or the nearest in a tank of so many columns.
PORTABLE inline Column column_of(const Double3& position, const Column& columns) {
  const auto along = [](double x, int count) { return clamped(static_cast<int>(x) / column_width, 0, count - 1); };
  return {along(position.x, columns[0]), along(position.y, columns[1])};
}

/// A rank's particles as a kernel sees them, until they are rearranged. The pointers are into the target's memory.
///
/// The slots hold the particles that the rank owns, then any blanks that fill the last vector, then ghosts. Within a
/// column they are sorted by height and id, so a sum over columns has one order on any number of ranks.
struct ParticleView {
  int count;  ///< that it owns
  Column all_columns;
  Rectangle mine;
  Rectangle seen;  ///< its own columns and its ghosts'
  const IndexRange* columns;

  // By slot.
  Particle* particles;
  const lanes::Quad* sites;
  const float* heights;
  /// Those of the sites, on the processor only. These and the heights can there be read a vector past their end.
  std::array<const std::uint32_t*, 3> coordinates;

  PORTABLE Particle& operator[](int slot) const { return particles[slot]; }

  PORTABLE Column column_of(const Double3& position) const { return meniscus::column_of(position, all_columns); }
  PORTABLE int place_of(const Column& at) const {
    return (at[0] - seen.begin[0]) * seen.width(1) + at[1] - seen.begin[1];
  }
  /// The slots of a column; none if it is beyond the ghosts.
  PORTABLE IndexRange column(int i, int j) const {
    return seen.contains(i, j) ? columns[place_of({i, j})] : IndexRange{};
  }
  PORTABLE bool owns(const Double3& position) const {
    const Column at = column_of(position);
    return mine.contains(at[0], at[1]);
  }
  PORTABLE Rectangle columns_under(const Extent& box) const {
    const Column high = column_of(box.high);
    return {column_of(box.low), {high[0] + 1, high[1] + 1}};
  }

  /// Calls visit(slot) from the bottom up for a column's particles between two heights.
  template <class Height, class Visit>
  PORTABLE void for_each_between(IndexRange column, Height bottom, Height top, const Visit& visit) const {
    int slot = column.first;
    for (int above = column.last; slot < above;) {
      const int middle = (slot + above) / 2;
      if (heights[middle] < bottom) {
        slot = middle + 1;
      } else {
        above = middle;
      }
    }
    for (; slot < column.last && heights[slot] <= top; ++slot) visit(slot);
  }

  /// Calls visit(slot, offset) for the particles and ghosts within `reach` of a place, with their offsets from it. They
  /// come in the same order on any rank that sees them all.
  template <class Visit>
  PORTABLE void for_each_within(const Double3& place, double reach, const Visit& visit) const {
    const Rectangle area = columns_under(Extent{place, place}.padded(reach));
    for (int i = area.begin[0]; i < area.end[0]; ++i) {
      for (int j = area.begin[1]; j < area.end[1]; ++j) {
        for_each_between(column(i, j), place.z - reach, place.z + reach, [&](int slot) {
          const Double3 offset = particles[slot].position - place;
          if (offset.dot(offset) < reach * reach) visit(slot, offset);
        });
      }
    }
  }
};

/// A rectangle's columns are numbered with y running fastest.
PORTABLE inline int column_count(const Rectangle& area) { return area.width(0) * area.width(1); }
PORTABLE inline Column column_numbered(int number, const Rectangle& area) {
  return {area.begin[0] + number / area.width(1), area.begin[1] + number % area.width(1)};
}

}  // namespace meniscus
