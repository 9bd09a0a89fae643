#pragma once

#include <vector>

#include "meniscus/input/case.hpp"
#include "meniscus/map_files/map_file.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus::cellular {

/// Whether the cells keep the crests of the map's dikes and walls, which a mean would lower.
enum class Crests { kept, smoothed };

/// A value for each cell of an area.
struct Samples {
  CellRange area;
  std::vector<double> values;

  double operator()(int i, int j) const {
    return values[static_cast<std::size_t>(j - area.begin[1]) * (area.end[0] - area.begin[0]) + (i - area.begin[0])];
  }
};

/// A map's values less `datum` in the cells of an area, with NaN where it has no data or does not reach.
/// Rank 0 reads the file and passes it on in batches, so that no rank holds it whole. Collective; throws InputError.
Samples sample_map(const MapFile& map, double datum, Crests crests, const CellRange& area, const Communicator& ranks);

}  // namespace meniscus::cellular
