#pragma once

// How both kinds of rules move water without ever taking more from a cell than it has.

#include <array>

#include "meniscus/core/solid_id.hpp"
#include "tile.hpp"
#include "vectorised.hpp"

namespace meniscus::cellular {

/// The depths that cross the faces of a row's cells in a step, towards +x and +y. Face i of `x` is west of cell i.
struct Transfers {
  const double* x;
  const double* south;
  const double* north;

  double outflow(Cell i) const {
    return (positive_part(x[i + 1]) - negative_part(x[i])) + (positive_part(north[i]) - negative_part(south[i]));
  }
};

/// The share of its outflows that each cell can supply, in a row and its neighbours.
struct Supplies {
  const double* below;
  const double* here;
  const double* above;

  /// For a transfer of this sign across each face of cell i, the share of the cell that gives it.
  double west(Cell i, double transfer) const { return of_giver(transfer, here[i - 1], here[i]); }
  double east(Cell i, double transfer) const { return of_giver(transfer, here[i], here[i + 1]); }
  double south(Cell i, double transfer) const { return of_giver(transfer, below[i], here[i]); }
  double north(Cell i, double transfer) const { return of_giver(transfer, here[i], above[i]); }

  /// Where neither gives, as at a wall, the face's push counts in full.
  static double of_giver(double transfer, double before, double after) {
    return choose(transfer > 0.0, before, choose(transfer < 0.0, after, 1.0));
  }
};

/// The same where no cell is short, as in most rows. It gives the same bits.
struct FullSupplies {
  static double west(Cell, double) { return 1.0; }
  static double east(Cell, double) { return 1.0; }
  static double south(Cell, double) { return 1.0; }
  static double north(Cell, double) { return 1.0; }
};

inline double depth_after(double h, const Transfers& moved, const FullSupplies&, Cell i) {
  return positive_part(h + ((moved.x[i] - moved.x[i + 1]) + (moved.south[i] - moved.north[i])));
}

/// A cell that is short gives all that it has, and is left with its inflow alone.
inline double depth_after(double h, const Transfers& moved, const Supplies& share, Cell i) {
  const double west = moved.x[i] * share.west(i, moved.x[i]);
  const double east = moved.x[i + 1] * share.east(i, moved.x[i + 1]);
  const double south = moved.south[i] * share.south(i, moved.south[i]);
  const double north = moved.north[i] * share.north(i, moved.north[i]);
  const double inflow = (positive_part(west) - negative_part(east)) + (positive_part(south) - negative_part(north));
  return choose(share.here[i] < 1.0, inflow, positive_part(h + ((west - east) + (south - north))));
}

/// Scales down the outflows of the cells that are asked for more than they have, for the latest four rows of a panel.
class Rationing {
 public:
  explicit Rationing(int width) : ring_(1, width), ones_(1, 1, width) {
    std::fill_n(ones_.at(0, 0) - Rows::padding, ones_.stride(), 1.0);
  }

  void move_to(int first_column) {
    ring_.move_to(first_column);
    first_column_ = first_column;
    is_short_ = {};
  }

  /// Finds the supplies of row j, whose depths are h.
  template <std::size_t count>
  void ration(int j, Span span, const WantedSoon<count>& wanted_soon, const double* h, const Transfers& asked) {
    transfers_[j & 3] = asked;
    const auto shortfall = [=](Cell i, int lane, Lanes& most) {
      most[lane] = greater(most[lane], asked.outflow(i) - h[i]);
    };
    is_short_[j & 3] = greatest(tally_cells(span, wanted_soon, Lanes{}, shortfall)) > 0.0;
    if (!is_short_[j & 3]) return;
    for_cells(span, nothing_soon, [=, supply = ring_(0, j)](Cell i) {
      const double outflow = asked.outflow(i);
      supply[i] = choose(outflow > h[i], h[i] / greater(outflow, tiny), 1.0);
    });
  }

  /// For a cell outside the grid, which gives whatever it is asked.
  void supply_fully(int i, int j) const { ring_(0, j)[i] = 1.0; }

  /// Calls `use(shares)` with the supplies of row j and its neighbours.
  template <class Use>
  void with_supplies(int j, const Use& use) const {
    if (is_short_[(j - 1) & 3] || is_short_[j & 3] || is_short_[(j + 1) & 3]) return use(supplies(j));
    use(FullSupplies());
  }

  /// The depth that left cell (i, j) through one of its sides.
  double outflow(int i, int j, SolidId side) const {
    const Transfers& moved = transfers_[j & 3];
    const Supplies share = supplies(j);
    if (side.axis() == 0) {
      return side.is_upper() ? moved.x[i + 1] * share.east(i, moved.x[i + 1]) : -moved.x[i] * share.west(i, moved.x[i]);
    }
    return side.is_upper() ? moved.north[i] * share.north(i, moved.north[i])
                           : -moved.south[i] * share.south(i, moved.south[i]);
  }

 private:
  const double* supply_of(int j) const { return is_short_[j & 3] ? ring_(0, j) : ones_.at(0, 0) - first_column_; }
  Supplies supplies(int j) const { return {supply_of(j - 1), supply_of(j), supply_of(j + 1)}; }

  Ring<4> ring_;
  Rows ones_;
  int first_column_ = 0;
  std::array<bool, 4> is_short_ = {};
  std::array<Transfers, 4> transfers_ = {};
};

}  // namespace meniscus::cellular
