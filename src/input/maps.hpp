#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "meniscus/map_files/map_file.hpp"
#include "sections.hpp"

namespace meniscus::input {

// Every function that reads a file is collective.

/// The keys that describe one map.
struct MapKeys {
  Entry file;
  Entry fit;
  Entry shades;  ///< the values of an image's black and white
  Quantity kind = quantity::length;
  double unit = 1.0;  ///< of the file's values, in SI
};

/// Whether a map must cover the domain, or only meet it.
enum class Cover { whole, part };

/// Where the map's coordinates put it, if it has any.
std::optional<MapPlace> read_map_place(const MapKeys& keys);

/// Lays a map over the domain, and surveys the part that lies in it. The domain takes the first projection that a map
/// names, and no other.
std::shared_ptr<const MapFile> read_map(const MapKeys& keys, Cover cover, Domain& domain);

/// The domain's heightmap as a solid, which must lie between the floor and the lid.
std::shared_ptr<const Terrain> read_terrain(const Entry& file, const Domain& domain);

/// Sets the domain's projection, if the case names one.
void read_projection(const Entry& entry, Domain& domain);

/// Fails at the first entry whose cells all lie in gaps of the heightmap.
void require_open_ground(const std::vector<Entry>& entries, const std::vector<Area>& areas, const Domain& domain);

/// The lowest ground of any domain.
double lowest_ground(const Domain& domain);

}  // namespace meniscus::input
