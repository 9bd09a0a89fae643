#pragma once

#include <optional>
#include <vector>

#include "meniscus/grid/grid.hpp"

namespace meniscus::membrane {

/// The velocity at a face, or the pressure at a cell, on one side of a thin solid or a gap.
struct OneSidedValue {
  static constexpr int pressure = 3;

  Index3 cell;
  int layer;  ///< the face's axis, or `pressure`
  Vec3 side;  ///< the direction in which its liquid lies from the rest
  double latest;
  double earlier;
};

/// What the flow has where a field's one value for a place is not enough. A rank holds those of its halo too.
class OneSidedValues {
 public:
  OneSidedValues() = default;
  /// Each value is given by one rank, any rank. Collective.
  OneSidedValues(const Grid& grid, const std::vector<OneSidedValue>& given);

  std::vector<OneSidedValue> owned(const Grid& grid) const;
  /// The value at a place whose side is the most like `side`, if the place has any.
  std::optional<OneSidedValue> find(const Index3& cell, int layer, const Vec3& side) const;

 private:
  std::vector<OneSidedValue> values_;  ///< sorted by place
};

}  // namespace meniscus::membrane
