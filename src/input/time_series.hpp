#pragma once

#include <vector>

#include "entry.hpp"

namespace meniscus::input {

/// Values in SI at rising times.
struct TimeSeries {
  std::vector<double> times;
  std::vector<std::vector<double>> components;
};

/// Reads {file, time_unit, unit, column}: a table as a logger or a spreadsheet saves it, with the time in its first
/// column. Collective.
TimeSeries read_time_series(const Entry& entry, const Quantity& kind, Range range, std::size_t components);

}  // namespace meniscus::input
