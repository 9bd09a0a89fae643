#pragma once

#include <optional>
#include <vector>

#include "entry.hpp"

namespace meniscus::input {

/// Values in SI at rising times.
struct TimeSeries {
  std::vector<double> times;
  std::vector<std::vector<double>> components;
};

/// Reads {file, time_unit, unit, column}: a table as a logger or a spreadsheet saves it, with the time in its first
/// column. Without a number of `components` it takes one, or three if the file or the list of columns has just three.
/// It notes a checksum of the values under `contents`, so that a restart sees an edit. Collective.
TimeSeries read_time_series(const Entry& entry, const Quantity& kind, Range range,
                            std::optional<std::size_t> components);

}  // namespace meniscus::input
