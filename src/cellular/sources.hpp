#pragma once

#include <vector>

#include "census.hpp"
#include "strip.hpp"

namespace meniscus::cellular {

/// The sources and drains of a case. A source adds water at rest, and leaves solid cells out.
class Sources {
 public:
  /// `strip` has its bed. Collective.
  Sources(const Strip& strip, const CellularSettings& settings);

  void begin_step(double time, double dt);
  /// Feeds and then drains row j, and counts what that changes. Returns whether a source lies in the row.
  bool apply(int j, Census& census) const;

  /// The longest step in which the waves of a source on dry ground cross at most this share of a cell, x and y
  /// together.
  double longest_step(double gravity, double courant_number) const;

 private:
  double feed(std::size_t source, int j) const;
  double drain(const CellRange& area, int j) const;

  const Strip& strip_;
  const CellularSettings& settings_;
  std::vector<double> areas_;   ///< m^2, of each source's open cells
  std::vector<double> depths_;  ///< that each source keeps or adds in this step
};

}  // namespace meniscus::cellular
