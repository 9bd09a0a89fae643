#pragma once

// How the grid is cut into panels, and shared among the ranks in rectangles of whole panels' width.

#include <functional>
#include <vector>

#include "meniscus/input/case.hpp"
#include "meniscus/parallel/communicator.hpp"
#include "rows.hpp"

namespace meniscus::cellular {

/// Bands of columns, narrow enough for a sweep's rows to stay in the cache. They depend on the grid alone, so a sum
/// over a panel's row is the same on any ranks.
class Panels {
 public:
  explicit Panels(int columns);

  int width() const { return width_; }
  int count() const { return (columns_ + width_ - 1) / width_; }
  /// The columns of a panel within the grid.
  Span operator[](int panel) const {
    return {std::min(panel * width_, columns_), std::min((panel + 1) * width_, columns_)};
  }
  /// The panels that hold some columns.
  Span over(Span columns) const {
    return columns.empty() ? Span() : Span{columns.begin / width_, (columns.end + width_ - 1) / width_};
  }

 private:
  int columns_;
  int width_;
};

/// The work in a panel's row, a whole number.
using Work = std::function<double(int panel, int j)>;

/// A rectangle for each rank, with the greatest work in any.
struct Sharing {
  std::vector<CellRange> shares;
  double heaviest = 0.0;
};

/// Evens out the work by recursive bisection. Each rank knows that within `known`. A share may be empty. Collective.
Sharing share_work(const Panels& panels, int rows, const CellRange& known, const Work& work, const Communicator& ranks);

/// The same for equal work in every cell. Collective.
std::vector<CellRange> even_shares(const Panels& panels, int rows, const Communicator& ranks);

}  // namespace meniscus::cellular
