#pragma once

#include <memory>

#include "tile.hpp"
#include "transfers.hpp"

namespace meniscus::cellular {

class Banks;
class Openings;
class Sources;

/// A step as one sweep of each panel from south to north. Its stages work a few rows ahead of each other and keep their
/// results in a ring, so the state is replaced where it lies, and passes through memory once.
///
/// Between dry cells every flux is zero. So the stages may skip whatever is more than `halo` rows or a vector from
/// water: by then they have left no transfer in any of the ring's rows there.
class Rules {
 public:
  /// The first stage starts on the halo this many rows before the last stage reaches the tile.
  static constexpr int lead = 2 * halo;

  virtual ~Rules() = default;

  virtual void begin_panel(Span columns, double dt) = 0;
  /// Brings the cells `own` of row j to the end of the step; the earlier stages work on all that are `near`.
  /// Called for each j from `lead` rows before the tile, where `own` is empty.
  virtual void advance_row(int j, Span near, Span own) = 0;
  /// What moved in the row that was last advanced.
  virtual const Rationing& rationing() const = 0;
};

std::unique_ptr<Rules> make_local_rules(const Tile& tile, const CellularSettings& settings);
std::unique_ptr<Rules> make_shallow_water_rules(const Tile& tile, const Case& setup, const Banks& banks,
                                                const Openings& openings, const Sources& sources);

}  // namespace meniscus::cellular
