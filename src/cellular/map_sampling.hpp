#pragma once

#include <vector>

#include "meniscus/input/case.hpp"
#include "meniscus/map_files/map_file.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus::cellular {

/// Whether the cells keep the crests of the map's dikes and walls, which a mean would lower.
enum class Crests { kept, smoothed };

/// A map's values less `datum` in the cells of an area, row after row, with NaN where it has no data or does not reach.
/// Rank 0 reads the file and passes it on in batches, so that no rank holds it whole. Collective; throws InputError.
std::vector<double> sample_map(const MapFile& map, double datum, Crests crests, const CellRange& area,
                               const Communicator& ranks);

}  // namespace meniscus::cellular
