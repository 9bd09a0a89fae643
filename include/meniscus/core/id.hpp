#pragma once

#include <cstdint>

namespace meniscus {

/// A global, permanent name of a vertex, triangle or particle. Never negative, so that files can hold it signed.
using Id = std::int64_t;

/// A new id from any integers, with the SplitMix64 finaliser (Steele, Lea and Flood 2014) as the mixer.
template <class... Integers>
constexpr Id hashed_id(Integers... parts) {
  std::uint64_t state = 0;
  for (const std::uint64_t part : {static_cast<std::uint64_t>(parts)...}) {
    state += part + 0x9e3779b97f4a7c15U;
    state = (state ^ (state >> 30U)) * 0xbf58476d1ce4e5b9U;
    state = (state ^ (state >> 27U)) * 0x94d049bb133111ebU;
    state ^= state >> 31U;
  }
  return static_cast<Id>(state >> 1U);
}

/// A hashed id read as a number in [0, 1).
constexpr double unit_fraction(Id id) { return static_cast<double>(id >> 10) * 0x1p-53; }

}  // namespace meniscus
