#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "meniscus/geometry/triangle_mesh.hpp"

namespace meniscus {

/// Room for ten million triangles in a binary STL file, or two million in an ASCII one.
inline constexpr std::size_t max_mesh_file_bytes = std::size_t{512} << 20U;

/// The solids in an STL, OBJ or PLY file, as closed, outward-facing meshes in the file's own units. There is one,
/// unless the file has parts that touch or overlap.
/// The extension of `file_name` gives the format. Corners are welded, empty facets dropped and flipped ones mended.
/// Throws an InputError that starts with `file_name` if the file is malformed, cut short or not closed.
std::vector<TriangleMesh> parse_mesh(std::string_view bytes, std::string_view file_name);

}  // namespace meniscus
