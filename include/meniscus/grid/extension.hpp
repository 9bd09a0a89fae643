#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "meniscus/grid/grid.hpp"

namespace meniscus {

/// Carries values outward from the cells or faces where they are known, one ring of neighbours at a time.
/// The result does not depend on the partition.
template <int layers>
class Extension {
 public:
  enum class Order { constant, linear };

  /// Plans five rings around the places where `amount` exceeds `least`; its halo must be filled. Collective.
  Extension(const Grid& grid, const Field<double, layers>& amount, double least);

  /// Fills the rings and the halo, and zeroes the rest. A linear extension keeps its slope for two rings. Collective.
  void apply(Field<double, layers>& field, Order order) const;

  struct Job {
    Field<double, layers>& field;
    Order order;
  };
  /// The same for fields that are already zero but where they are known, in the messages of one. A gradient that is
  /// over `steepest` is carried on only in part, and from twice that not at all. Collective.
  template <class... Jobs>
  void fill_rings(double steepest, const Jobs&... jobs) const {
    grid_.fill_halos(jobs.field...);
    for (Ring ring = 1; ring <= all_rings; ++ring) {
      (fill(jobs.field, ring, jobs.order, steepest), ...);
      if (ring == near_rings || ring == all_rings) grid_.fill_halos(jobs.field...);
    }
  }

 private:
  using Ring = std::uint8_t;
  static constexpr Ring near_rings = 2;
  static constexpr Ring all_rings = 5;
  static constexpr Ring unreached = 254;
  static constexpr Ring outside = 255;

  struct Place {
    int index;
    std::uint8_t known;   ///< how many of its neighbours are in earlier rings
    std::uint8_t slopes;  ///< a bit for each of those that has another behind it; none beyond the near rings
  };

  void grow(Ring ring);
  std::uint8_t find_slopes(int index) const;
  void clear_unknown(Field<double, layers>& field) const;
  void fill(Field<double, layers>& field, Ring ring, Order order, double steepest) const;

  const Grid& grid_;
  std::array<int, 6> neighbours_;
  Field<Ring, layers> rings_;
  std::array<std::vector<Place>, all_rings> places_;  ///< by ring
};

}  // namespace meniscus
