#pragma once

#include <memory>
#include <vector>

#include "meniscus/map_files/map_file.hpp"
#include "sections.hpp"

namespace meniscus::input {

/// Surveys the map that `file` names; `height` gives an image's black and white. Collective.
std::shared_ptr<const MapFile> read_map(const Entry& file, const Entry& height, const CaseFolder& folder);

/// The domain's heightmap as a solid, which must lie between the floor and the lid. Collective.
std::shared_ptr<const Terrain> read_terrain(const Entry& file, const Domain& domain, const Communicator& ranks);

/// Fails at the first entry whose cells all lie in gaps of the heightmap. Collective.
void require_open_ground(const std::vector<Entry>& entries, const std::vector<CellRange>& areas, const Domain& domain,
                         const Communicator& ranks);

/// The lowest ground of any domain.
double lowest_ground(const Domain& domain);

}  // namespace meniscus::input
