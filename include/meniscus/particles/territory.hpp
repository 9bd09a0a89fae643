#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "meniscus/particles/particle_view.hpp"

namespace meniscus {

/// Which of a rank's entries are other ranks' ghosts, and where its own ghosts lie.
struct Border {
  int rank;
  std::vector<IndexRange> sent;
  IndexRange received = {};
};

using Halo = std::vector<Border>;

/// The columns that a rank owns, and all its dealings with other ranks, through the host's memory. Whatever deals with
/// them is collective. This class is a rank that is alone, and needs no MPI; see `SharedTerritory`.
class Territory {
 public:
  /// What `migrate` asks of a rank's particles.
  struct Residents {
    int count;
    std::int64_t count_over_ranks;
    std::function<std::span<const Particle>()> all;
    /// Takes out those that are not in `mine()`.
    std::function<std::vector<Particle>()> take_leavers;
  };

  /// In a tank of so many spacings.
  explicit Territory(const std::array<int, 3>& cells)
      : whole_{{0, 0}, {(cells[0] + column_width - 1) / column_width, (cells[1] + column_width - 1) / column_width}} {}
  virtual ~Territory() = default;

  const Rectangle& whole() const { return whole_; }
  virtual Rectangle mine() const { return whole_; }
  virtual bool is_shared() const { return false; }

  // These replace each value by its sum or its greatest over the ranks.
  virtual void sum(std::span<std::int64_t> /*values*/) const {}
  virtual void max(std::span<double> /*values*/) const {}
  /// Every rank's, in rank order.
  virtual std::vector<std::array<Id, 2>> gather_all(const std::vector<std::array<Id, 2>>& pairs) const { return pairs; }

  std::int64_t sum_of(std::int64_t value) const {
    sum({&value, 1});
    return value;
  }
  double max_of(double value) const {
    max({&value, 1});
    return value;
  }

  /// Redraws the ranks' columns if their loads are uneven, sends off the leavers, and returns the arrivals.
  virtual std::vector<Particle> migrate(const Residents& /*residents*/) { return {}; }
  /// What the other ranks need for ghosts that are so many columns deep. It is given the slots of an owned column.
  virtual Halo borders(int /*depth*/, const std::function<IndexRange(Column)>& /*slots_of*/) const { return {}; }
  /// Sends those particles, and returns the ghosts, which the halo then expects from the index `first` on.
  virtual std::vector<Particle> trade_ghosts(Halo& /*halo*/, const Particle* /*particles*/, int /*first*/) const {
    return {};
  }
  /// Fills the ghosts' entries of an array whose entries take `size` bytes.
  virtual void share(const Halo& /*halo*/, void* /*entries*/, std::size_t /*size*/) const {}

 private:
  Rectangle whole_;
};

}  // namespace meniscus
