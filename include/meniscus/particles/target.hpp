#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "meniscus/parallel/fixed_sum.hpp"
#include "meniscus/particles/target_array.hpp"
#include "meniscus/particles/territory.hpp"

// A *target* runs kernels over particles: `Processor` in threads and vectors, or `Device` with Thrust. A kernel is a
// PORTABLE lambda that holds pointers and numbers by value, and is given one *chunk* at a time. On the processor that
// is 256 particles in *groups* of eight lanes, and on a device one particle, which is its own group. Each target has:
//
//   for_each_chunk(count, kernel(chunk))
//   for_each(count, kernel(index))
//   sum_chunks(count, zero, kernel(chunk, total))   the totals, joined by +=; this kernel writes nothing else
//   tally(count, size, kernel(chunk, tally))        so many sums of integers, to which any kernel may add
//   collect<Value>(count, kernel(chunk, basket))    what was pushed, in no order; this kernel may be run twice
//
// nvcc wants a function that holds such a lambda to be public, and to name its return type.

namespace meniscus {

template <class Target, class Value>
using ArrayOn = TargetArray<Value, typename Target::Memory>;
template <class Target>
using ChunkOn = typename Target::Chunk;
template <class Target>
using GroupOn = typename Target::Chunk::Group;
template <class Target>
using RealOn = typename Target::Real;
template <class Target>
using TallyOn = typename Target::Tally;
template <class Target>
using ParticlesOn = typename Target::Particles;
template <class Target, class Value>
using BasketOn = typename Target::template Basket<Value>;
/// A value for each particle of a chunk, by `chunk.place_of`.
template <class Target, class Value>
using PerChunk = std::array<Value, Target::Chunk::capacity>;

/// A tally holds a FixedSum in so many integers.
inline constexpr int fixed_width = sizeof(FixedSum) / sizeof(std::int64_t);

/// Adds a term to the k-th FixedSum of a tally.
template <class Tally>
PORTABLE void add_fixed(Tally& tally, int k, double term) {
  if (term == 0.0) return;
  FixedSum sum;
  const auto digits = reinterpreted<std::array<std::int64_t, fixed_width>>(sum += term);
  for (int digit = 0; digit < fixed_width; ++digit) tally.add(fixed_width * k + digit, digits[digit]);
}

/// The values of a tally's FixedSums, over the ranks. Collective.
inline std::vector<double> joined_values(std::span<std::int64_t> tally, const Territory& territory) {
  territory.sum(tally);
  std::vector<double> values;
  for (std::size_t k = 0; k < tally.size(); k += fixed_width) {
    std::array<std::int64_t, fixed_width> digits = {};
    std::copy_n(&tally[k], fixed_width, digits.begin());
    values.push_back(reinterpreted<FixedSum>(digits).value());
  }
  return values;
}

/// The values of these sums over the ranks. Collective.
template <std::size_t count>
std::vector<double> joined_values(const std::array<FixedSum, count>& sums, const Territory& territory) {
  auto digits = reinterpreted<std::array<std::int64_t, count * fixed_width>>(sums);
  return joined_values(digits, territory);
}

}  // namespace meniscus
