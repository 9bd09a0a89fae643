#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "meniscus/particles/lane_arithmetic.hpp"

/// How eight particles get into the lanes of the processor's vectors, and out of them.
namespace meniscus::lanes {

constexpr int padded(int count) { return (count + width - 1) / width * width; }

inline constexpr Int numbers = {0, 1, 2, 3, 4, 5, 6, 7};

template <class Vector, class Scalar>
Vector load(const Scalar* from) {
  Vector values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class Vector, class Scalar>
void store(const Vector& values, Scalar* to) {
  std::memcpy(static_cast<void*>(to), &values, sizeof values);
}

inline Real all(float value) { return value - Real{}; }

using Real3 = Vector3<Real>;
using Quads = QuadOf<Real>;

namespace detail {

using Half = float __attribute__((vector_size(16)));

// As two long integers, GCC fetches the second half and inserts it in one instruction.
inline Real joined(const Quad* low, const Quad* high) {
  __extension__ using Whole = __int128 __attribute__((may_alias));
  __extension__ using Pair = __int128 __attribute__((vector_size(32)));
  return Real(Pair{*reinterpret_cast<const Whole*>(low), *reinterpret_cast<const Whole*>(high)});
}

#if __has_builtin(__builtin_shufflevector)
inline Half low_half(Real a) { return __builtin_shufflevector(a, a, 0, 1, 2, 3); }
inline Half high_half(Real a) { return __builtin_shufflevector(a, a, 4, 5, 6, 7); }
template <int... lane>
Real shuffled(Real a, Real b) {
  return __builtin_shufflevector(a, b, lane...);
}
#else  // GCC 11
inline Half low_half(Real a) { return Half{a[0], a[1], a[2], a[3]}; }
inline Half high_half(Real a) { return Half{a[4], a[5], a[6], a[7]}; }
template <int... lane>
Real shuffled(Real a, Real b) {
  return __builtin_shuffle(a, b, Int{lane...});
}
#endif

/// Transposes the 4 x 4 matrix in each half of four vectors.
inline Quads transposed(Real a, Real b, Real c, Real d) {
  const auto zip_low = [](Real p, Real q) { return shuffled<0, 8, 1, 9, 4, 12, 5, 13>(p, q); };
  const auto zip_high = [](Real p, Real q) { return shuffled<2, 10, 3, 11, 6, 14, 7, 15>(p, q); };
  const auto fronts = [](Real p, Real q) { return shuffled<0, 1, 8, 9, 4, 5, 12, 13>(p, q); };
  const auto backs = [](Real p, Real q) { return shuffled<2, 3, 10, 11, 6, 7, 14, 15>(p, q); };
  return {{fronts(zip_low(a, b), zip_low(c, d)), backs(zip_low(a, b), zip_low(c, d)),
           fronts(zip_high(a, b), zip_high(c, d))},
          backs(zip_high(a, b), zip_high(c, d))};
}

/// For each set of lanes, as bits, its members in rising order.
alignas(32) inline constexpr auto members = [] {
  std::array<std::array<std::int32_t, width>, 1U << width> table = {};
  for (unsigned set = 0; set < table.size(); ++set) {
    for (int lane = 0, count = 0; lane < width; ++lane) {
      if ((set >> lane & 1U) != 0) table[set][count++] = lane;
    }
  }
  return table;
}();

}  // namespace detail

/// Eight places in an array, as four times their indices, which spares each fetch a multiplication.
using Offsets = std::array<std::uint32_t, width>;

inline Word offsets_of(Int indices) { return Word(indices) * std::uint32_t{sizeof(float)}; }

template <class Value>
const Value* at_offset(const Value* field, std::size_t offset) {
  return reinterpret_cast<const Value*>(reinterpret_cast<const char*>(field) + sizeof(Value) / sizeof(float) * offset);
}

inline Real gather(const float* field, const Offsets& offsets) {
  const auto at = [&](int lane) { return *at_offset(field, offsets[lane]); };
  return Real{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
}

inline Quads gather(const Quad* field, const Offsets& offsets) {
  const auto pair = [&](int lane) {
    return detail::joined(at_offset(field, offsets[lane]), at_offset(field, offsets[lane + 4]));
  };
  return detail::transposed(pair(0), pair(1), pair(2), pair(3));
}

inline Quads load_quads(const Quad* first) {
  const auto pair = [&](int lane) { return detail::joined(first + lane, first + lane + 4); };
  return detail::transposed(pair(0), pair(1), pair(2), pair(3));
}

inline void store_quads(const Quads& values, Quad* first) {
  const Quads pairs = detail::transposed(values.vector.x, values.vector.y, values.vector.z, values.scalar);
  const auto store_pair = [&](int lane, Real pair) {
    store(detail::low_half(pair), first + lane);
    store(detail::high_half(pair), first + lane + 4);
  };
  store_pair(0, pairs.vector.x);
  store_pair(1, pairs.vector.y);
  store_pair(2, pairs.vector.z);
  store_pair(3, pairs.scalar);
}

/// The eight particles from the slot `first` on.
struct Group {
  int first;

  Real load(const float* field) const { return lanes::load<Real>(field + first); }
  Quads load(const Quad* field) const { return load_quads(field + first); }
  void store(const Real& values, float* field) const { lanes::store(values, field + first); }
  void store(const Quads& values, Quad* field) const { store_quads(values, field + first); }
};

/// The lanes in which a comparison holds.
class Selection {
 public:
  explicit Selection(Int holds) {
#ifdef __SSE__
    bits_ = _mm_movemask_ps(detail::low_half(Real(holds))) | _mm_movemask_ps(detail::high_half(Real(holds))) << 4;
#else
    for (int lane = 0; lane < width; ++lane) bits_ |= holds[lane] & 1 << lane;
#endif
  }

  int count() const { return __builtin_popcount(bits_); }

  /// The selected lanes' values at the front, and anything after them.
  template <class Vector>
  Vector packed(const Vector& values) const {
    const auto& lanes = detail::members[bits_];
#ifdef __clang__
    Vector front;
    for (int lane = 0; lane < width; ++lane) front[lane] = values[lanes[lane]];
    return front;
#else
    return __builtin_shuffle(values, load<Int>(lanes.data()));
#endif
  }

 private:
  unsigned bits_ = 0;
};

}  // namespace meniscus::lanes
