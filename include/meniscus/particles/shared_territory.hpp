#pragma once

#include "meniscus/parallel/partition.hpp"
#include "meniscus/particles/territory.hpp"

namespace meniscus {

/// A rank's rectangle of columns in an MPI job.
class SharedTerritory : public Territory {
 public:
  /// The load of a particle, where an empty column has 1.
  static constexpr int particle_cost = 64;
  /// The columns of a tank of so many spacings.
  static Lattice columns_of(const Index3& cells);

  /// Collective.
  SharedTerritory(const Communicator& ranks, const Index3& cells);

  const Communicator& ranks() const { return partition_.ranks(); }
  bool owns(const Double3& position) const {
    const Column column = column_of(position, whole().end);
    return mine().contains(column[0], column[1]);
  }

  Rectangle mine() const override { return partition_.mine(); }
  bool is_shared() const override { return ranks().size() > 1; }
  void sum(std::span<std::int64_t> values) const override;
  void max(std::span<double> values) const override { ranks().max_each(values); }
  std::vector<std::array<Id, 2>> gather_all(const std::vector<std::array<Id, 2>>& pairs) const override {
    return ranks().gather_all(pairs);
  }
  std::vector<Particle> migrate(const Residents& residents) override;
  Halo borders(int depth, const std::function<IndexRange(Column)>& slots_of) const override;
  std::vector<Particle> trade_ghosts(Halo& halo, const Particle* particles, int first) const override;
  void share(const Halo& halo, void* entries, std::size_t size) const override;

 private:
  void repartition(std::span<const Particle> particles);

  Partition partition_;
  bool is_drawn_ = false;       ///< by the particles' loads
  double least_fullest_ = 0.0;  ///< the lowest count of the fullest rank since the partition was last redrawn
};

}  // namespace meniscus
