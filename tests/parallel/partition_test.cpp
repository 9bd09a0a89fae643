#include "meniscus/parallel/partition.hpp"

#include <gtest/gtest.h>

#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

const Lattice lattice{Vec3(-1.0, 2.0, 0.0), 0.5, {41, 23, 3}};

TEST(Partition, GivesEachColumnToExactlyOneRank) {
  const Communicator ranks = Communicator::world();
  const Partition partition(ranks, lattice);
  for (int i = 0; i < lattice.cells[0]; ++i) {
    for (int j = 0; j < lattice.cells[1]; ++j) {
      std::vector<int> owners;
      partition.find_owners({{i, j}, {i + 1, j + 1}}, owners);
      EXPECT_EQ(owners, std::vector{partition.owner(lattice.point(Vec3(i + 0.4, j - 0.4, 0.0)))});
      EXPECT_EQ(partition.mine().contains(i, j), owners == std::vector{ranks.rank()});
    }
  }
}

TEST(Partition, SharesOutWorkThatLiesInOneCorner) {
  const Communicator ranks = Communicator::world();
  const Rectangle corner{{0, 0}, {15, 15}};
  std::vector<Load> loads;
  for (int n = ranks.rank(); n < 15 * 15; n += ranks.size()) loads.push_back({{n % 15, n / 15}, 1000});
  const Partition partition(ranks, lattice, loads);
  const Rectangle mine = partition.mine() & corner;
  EXPECT_NEAR(mine.width(0) * mine.width(1) * ranks.size() / 225.0, 1.0, 0.15);
  EXPECT_EQ(Partition::from_cuts(ranks, lattice, partition.cuts()).mine().end, partition.mine().end);
}

TEST(Partition, RefusesMoreRanksThanColumns) {
  const Communicator ranks = Communicator::world();
  if (ranks.size() == 1) GTEST_SKIP() << "one rank always fits";
  EXPECT_THROW(Partition(ranks, {Vec3::Zero(), 1.0, {1, ranks.size() - 1, 9}}), InputError);
}

TEST(Communicator, KeepsTheMailOfSuccessiveExchangesApart) {
  const Communicator ranks = Communicator::world();
  for (int round = 0; round < 50; ++round) {
    const int shift = round % ranks.size();
    const int sender = (ranks.rank() + ranks.size() - shift) % ranks.size();
    const Mail<int> outbox = {{(ranks.rank() + shift) % ranks.size(), std::vector<int>(1 + 999 * ranks.rank(), round)}};
    EXPECT_EQ(ranks.exchange(outbox), (Mail<int>{{sender, std::vector<int>(1 + 999 * sender, round)}}));
  }
}

TEST(Communicator, DeliversListsOfAnyLengthFromKnownSenders) {
  const Communicator ranks = Communicator::world();
  const int sender = (ranks.rank() + ranks.size() - 1) % ranks.size();
  const Mail<int> outbox = {{(ranks.rank() + 1) % ranks.size(), std::vector<int>(1 + 9999 * ranks.rank(), 7)}};
  EXPECT_EQ(ranks.exchange(outbox, std::vector{sender}), (Mail<int>{{sender, std::vector<int>(1 + 9999 * sender, 7)}}));
}

TEST(Communicator, SumsAndFindsMaximaAtOnce) {
  const Communicator ranks = Communicator::world();
  std::array sums = {1.0 * ranks.rank()};
  std::array maxima = {-1.0 - ranks.rank(), 1.0 * ranks.rank()};
  ranks.sum_and_max_each(sums, maxima);
  EXPECT_EQ(sums[0], 0.5 * ranks.size() * (ranks.size() - 1));
  EXPECT_EQ(maxima, (std::array{-1.0, ranks.size() - 1.0}));
}

}  // namespace
}  // namespace meniscus
