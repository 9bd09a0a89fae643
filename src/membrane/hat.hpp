#pragma once

#include <array>
#include <cstdint>

#include "meniscus/grid/grid.hpp"
#include "pockets.hpp"

namespace meniscus {

struct DualCell {
  std::vector<Shard> shards;  ///< in the order of the triangles
  CornerVolumes volumes = CornerVolumes::Zero();
  Bounds box;  ///< the part of it that is in the tank
  OpenFaces faces;
  std::vector<Pocket> pockets;
  /// By axis, bit `most_pockets` p + q is set if its pocket p meets pocket q of the next dual cell.
  std::array<unsigned, 3> joins = {};
};

/// Sets the `faces` of two neighbours, from their shards and volumes.
void note_face(DualCell& lower, DualCell& upper, int axis);
/// Sets the `joins` of the lower one, from their pockets.
void join_across(DualCell& lower, const DualCell& upper, int axis);

/// One of the eight dual cells around a cell's centre; `octant` has a bit for each axis, as a corner does.
inline Index3 around(const Index3& cell, int octant) {
  return corner_of({cell[0] - 1, cell[1] - 1, cell[2] - 1}, octant);
}

/// A place for each pocket in each octant.
constexpr int slot(int octant, int pocket) { return most_pockets * octant + pocket; }

/// Which part of a node each pocket around it belongs to.
struct Division {
  static constexpr int most_parts = 4;

  std::uint64_t labels = 0;
  int parts = 1;

  int part(int octant, int pocket) const { return static_cast<int>((labels >> (2 * slot(octant, pocket))) & 3U); }
  void set(int octant, int pocket, std::uint64_t part) { labels |= part << (2 * slot(octant, pocket)); }
};

/// Some liquid, in cells.
struct Amount {
  double volume = 0.0;
  Vec3 moment = Vec3::Zero();

  void add(const Amount& more) {
    volume += more.volume;
    moment += more.moment;
  }
  /// The direction in which it lies from the rest of `whole`.
  Vec3 side_of(const Amount& whole) const {
    return (moment * (whole.volume - volume) - (whole.moment - moment) * volume).normalized();
  }
};

/// The liquid under one cell's hat. Points are in cells, from the cell's centre.
class Hat {
 public:
  /// An octant may be null, and then counts as empty.
  Hat(const Grid& grid, const Index3& cell, const std::array<const DualCell*, 8>& octants)
      : grid_(grid), cell_(cell), octants_(octants) {}

  /// The largest part comes first, and also takes any that is mere round-off.
  Division divide() const;

  /// Calls visit(octant, index of the pocket, pocket).
  template <class Visit>
  void for_each_pocket(Visit visit) const {
    for (int octant = 0; octant < 8; ++octant) {
      for (int p = 0; octants_[octant] != nullptr && p < std::ssize(octants_[octant]->pockets); ++p) {
        visit(octant, p, octants_[octant]->pockets[p]);
      }
    }
  }

  /// Calls visit(octant, shard, the integrals of the hat times each corner's as shares of the triangle's area).
  template <class Visit>
  void for_each_shard(Visit visit) const {
    for (int octant = 0; octant < 8; ++octant) {
      if (octants_[octant] == nullptr) continue;
      const CornerVolumes hat = corners(octant);
      for (const Shard& shard : octants_[octant]->shards) visit(octant, shard, Vec3(shard.hats->transpose() * hat));
    }
  }

  /// A pocket's liquid under the hat, or else under the weight of the octant's face along `axis`.
  Amount amount_of(int octant, const Pocket& pocket, int axis = -1) const;

 private:
  using Labels = std::array<int, slot(8, 0)>;

  /// 1 for each corner of an octant that carries the hat, along every axis but `ignored`.
  CornerVolumes corners(int octant, int ignored = -1) const;
  /// A number for each pocket that is the same for those that are connected.
  Labels connect() const;
  void part_at_rim(int label, Labels& labels) const;
  double integral_over(const Facet& plane) const;

  const Grid& grid_;
  Index3 cell_;
  std::array<const DualCell*, 8> octants_;
};

}  // namespace meniscus
