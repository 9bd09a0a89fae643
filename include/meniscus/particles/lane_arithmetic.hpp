#pragma once

#include <cmath>
#include <cstdint>

#include "meniscus/particles/tensors.hpp"

/// Arithmetic on one particle, as a GPU's thread does it, or on eight at once. A lane holds one particle and does what
/// scalar code would do, in the same order, so the bits do not depend on the instructions or on which particles share a
/// vector.
namespace meniscus::lanes {

PORTABLE inline float sqrt(float a) { return std::sqrt(a); }
PORTABLE inline std::uint32_t bits_of(float a) { return reinterpreted<std::uint32_t>(a); }
PORTABLE inline float with_bits(std::uint32_t word) { return reinterpreted<float>(word); }
PORTABLE inline float signed_value(std::uint32_t word) { return static_cast<float>(static_cast<std::int32_t>(word)); }
PORTABLE inline int sum_of_whole_parts(float a) { return static_cast<int>(a); }
PORTABLE inline bool any(bool holds) { return holds; }

#ifndef __CUDACC__
inline constexpr int width = 8;

using Real = float __attribute__((vector_size(4 * width)));
using Int = std::int32_t __attribute__((vector_size(4 * width)));
using Word = std::uint32_t __attribute__((vector_size(4 * width)));  ///< wraps around

inline int sum(Int values) {
  int total = 0;
  for (int lane = 0; lane < width; ++lane) total += values[lane];
  return total;
}

inline Real sqrt(Real a) {
  Real root;
  for (int lane = 0; lane < width; ++lane) root[lane] = __builtin_sqrtf(a[lane]);
  return root;
}
inline Word bits_of(Real a) { return Word(a); }
inline Real with_bits(Word word) { return Real(word); }
inline Real signed_value(Word word) { return __builtin_convertvector(Int(word), Real); }
inline int sum_of_whole_parts(Real a) { return sum(__builtin_convertvector(a, Int)); }
inline bool any(Int holds) { return sum(holds) != 0; }
#endif

/// 0 for NaN.
template <class Number>
PORTABLE Number positive_part(Number a) {
  return greater(a, Number{});
}

template <class Number>
PORTABLE Number abs(Number a) {
  return with_bits(bits_of(a) & 0x7fffffffU);
}

/// A vector and a scalar, of one particle or of eight.
template <class Number>
struct QuadOf {
  Vector3<Number> vector;
  Number scalar = {};
};

/// Those of one particle in memory, which one instruction fetches.
struct alignas(16) Quad : QuadOf<float> {};

/// A tensor in the room of a vector, with 8 significant bits in each component.
template <class Number>
PORTABLE Vector3<Number> abridged(const Symmetric3<Number>& tensor) {
  const auto both = [](Number high, Number low) {
    return with_bits(((bits_of(high) + 0x8000U) & 0xffff0000U) | (bits_of(low) + 0x8000U) >> 16U);
  };
  const auto& [diagonal, shear] = tensor;
  return {both(diagonal.x, shear.x), both(diagonal.y, shear.y), both(diagonal.z, shear.z)};
}

template <class Number>
PORTABLE Symmetric3<Number> unabridged(const Vector3<Number>& words) {
  const auto high = [](Number both) { return with_bits(bits_of(both) & 0xffff0000U); };
  const auto low = [](Number both) { return with_bits(bits_of(both) << 16U); };
  return {{high(words.x), high(words.y), high(words.z)}, {low(words.x), low(words.y), low(words.z)}};
}

}  // namespace meniscus::lanes
