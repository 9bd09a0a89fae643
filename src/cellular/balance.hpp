#pragma once

#include <optional>
#include <vector>

#include "wet_blocks.hpp"

namespace meniscus::cellular {

/// How many rows each rank should hold for the sweep to take them all as long, or nothing if it nearly does.
/// Collective.
std::optional<std::vector<int>> better_shares(const Strip& strip, WetBlocks& wet);

}  // namespace meniscus::cellular
