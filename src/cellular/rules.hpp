#pragma once

#include <memory>
#include <vector>

#include "strip.hpp"
#include "vectorised.hpp"

namespace meniscus::cellular {

/// A step as one sweep from south to north. Its stages work a few rows ahead of each other and keep their results in a
/// ring, so the state is replaced where it lies, and passes through memory once.
///
/// Between dry cells every flux is zero. So the stages may skip whatever is more than `halo` rows or a block from
/// water: by then they have left zeros in all of the ring's rows there.
class Rules {
 public:
  /// The first stage starts on the halo this many rows before the last stage reaches the strip.
  static constexpr int lead = 2 * halo;

  virtual ~Rules() = default;

  virtual void begin_sweep(double dt) = 0;
  /// Brings row j to the end of the step, if the strip owns it. Called for each j from `lead` rows before the strip.
  virtual void advance_row(int j, const std::vector<Span>& spans) = 0;
};

std::unique_ptr<Rules> make_local_rules(const Strip& strip, const CellularSettings& settings);
std::unique_ptr<Rules> make_shallow_water_rules(const Strip& strip, double gravity, double manning);

/// The depths that cross the faces of a row's cells in a step, towards +x and +y. Face i of `x` is west of cell i.
struct Transfers {
  const double* x;
  const double* south;
  const double* north;

  double gain(int i) const { return (x[i] - x[i + 1]) + (south[i] - north[i]); }
  double outflow(int i) const {
    return (positive_part(x[i + 1]) - negative_part(x[i])) + (positive_part(north[i]) - negative_part(south[i]));
  }
};

/// The share of its outflows that each cell can supply, in a row and its neighbours.
struct Supplies {
  const double* below;
  const double* here;
  const double* above;

  /// For a transfer of this sign across each face of cell i, the share of the cell that gives it.
  double west(int i, double transfer) const { return choose(transfer > 0.0, here[i - 1], here[i]); }
  double east(int i, double transfer) const { return choose(transfer > 0.0, here[i], here[i + 1]); }
  double south(int i, double transfer) const { return choose(transfer > 0.0, below[i], here[i]); }
  double north(int i, double transfer) const { return choose(transfer > 0.0, here[i], above[i]); }
};

inline void find_supplies(const std::vector<Span>& spans, const double* wanted_soon, const double* h,
                          Transfers transfers, double* supply) {
  for_cells(spans, wanted_soon, [=](int i) { supply[i] = h[i] / greater(transfers.outflow(i), greater(h[i], tiny)); });
}

/// Never negative, since a cell gives at most what it has.
inline double depth_after(double h, const Transfers& moved, const Supplies& supply, int i) {
  const double along_x =
      positive_part(moved.x[i]) * supply.here[i - 1] - negative_part(moved.x[i + 1]) * supply.here[i + 1];
  const double along_y =
      positive_part(moved.south[i]) * supply.below[i] - negative_part(moved.north[i]) * supply.above[i];
  return greater(h + ((along_x + along_y) - moved.outflow(i)), along_x + along_y);
}

}  // namespace meniscus::cellular
