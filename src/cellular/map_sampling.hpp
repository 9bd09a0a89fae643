#pragma once

#include <vector>

#include "meniscus/map_files/map_file.hpp"
#include "strip.hpp"

namespace meniscus::cellular {

/// A map's heights above the datum in the strip's own cells, row after row, with NaN where it has no data.
/// Rank 0 reads the file and passes it on in batches, so that no rank holds it whole. Collective; throws InputError.
std::vector<double> sample_map(const MapFile& map, const Strip& strip);

}  // namespace meniscus::cellular
