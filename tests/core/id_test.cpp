#include "meniscus/core/id.hpp"

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <set>

namespace meniscus {
namespace {

// Checkpoints hold ids, so the hash must never change. This is SplitMix64's first output from the seed 0.
TEST(HashedId, IsSplitMix64WithoutItsLowestBit) { EXPECT_EQ(hashed_id(0), static_cast<Id>(0xe220a8397b1dcdafU >> 1U)); }

TEST(HashedId, DiffersForEveryOrderedPairAndIsNeverNegative) {
  std::set<Id> ids;
  for (int a = -100; a < 100; ++a) {
    for (int b = -100; b < 100; ++b) ids.insert(hashed_id(a, b));
  }
  EXPECT_EQ(ids.size(), 200U * 200U);
  EXPECT_GE(*ids.begin(), 0);
}

TEST(HashedId, UsesTheHighBitsOfItsParts) { EXPECT_NE(hashed_id(Id{1} << 32, 7), hashed_id(Id{0}, 7)); }

TEST(UnitFraction, SpreadsIdsEvenlyBelowOne) {
  EXPECT_EQ(unit_fraction(0), 0.0);
  EXPECT_LT(unit_fraction(std::numeric_limits<Id>::max()), 1.0);
  std::array<int, 10> counts = {};
  for (int i = 0; i < 100000; ++i) ++counts.at(static_cast<int>(10.0 * unit_fraction(hashed_id(i))));
  for (const int count : counts) EXPECT_NEAR(count, 10000, 400);  // four standard deviations
}

}  // namespace
}  // namespace meniscus
