#pragma once

#include <optional>
#include <vector>

#include "wet_spans.hpp"

namespace meniscus::cellular {

/// Watches whether a sweep takes all the ranks as long.
class Balance {
 public:
  /// Shares with which it would, or nothing if it nearly does or none are much better. Collective.
  std::optional<std::vector<CellRange>> better_shares(const Tile& tile, WetSpans& wet);

 private:
  double attainable_ = 1.0;  ///< the heaviest work over the mean, in the best sharing that was last found
};

}  // namespace meniscus::cellular
