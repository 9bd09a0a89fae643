#include "meniscus/mesh_files/mesh_file.hpp"

#include <fmt/format.h>

#include "meniscus/core/error.hpp"
#include "mesh_repair.hpp"
#include "mesh_scanner.hpp"
#include "polygon_soup.hpp"

namespace meniscus {
namespace {

PolygonSoup parse_polygons(std::string_view bytes, std::string_view file_name) {
  if (bytes.empty()) throw MeshError("the file is empty; export the mesh again");
  if (bytes.size() > max_mesh_file_bytes) {
    throw MeshError(fmt::format("the file is over {} MiB; export a coarser mesh", max_mesh_file_bytes >> 20U));
  }
  if (bytes.starts_with("version https://git-lfs")) {
    throw MeshError("this is a Git LFS pointer, not the mesh; run `git lfs pull`");
  }
  const std::string_view extension = file_name.substr(std::min(file_name.rfind('.'), file_name.size()));
  if (equal_ignoring_case(extension, ".stl")) return parse_stl(bytes);
  if (equal_ignoring_case(extension, ".obj")) return parse_obj(bytes);
  if (equal_ignoring_case(extension, ".ply")) return parse_ply(bytes);
  throw MeshError("the name must end in .stl, .obj or .ply; export the mesh in one of those formats");
}

/// Inertia goes as the fifth power of size, which must not overflow.
void require_finite(const std::vector<Vec3>& points) {
  for (const Vec3& point : points) {
    if ((point.array().abs() < 1e30).all()) continue;
    throw MeshError(
        fmt::format("the vertex {} is not finite, or lies past 1e30; export the mesh again", point_text(point)));
  }
}

}  // namespace

std::vector<TriangleMesh> parse_mesh(std::string_view bytes, std::string_view file_name) {
  try {
    PolygonSoup soup = parse_polygons(bytes, file_name);
    require_finite(soup.points);
    TriangleMesh mesh = triangulated(std::move(soup));
    weld(mesh);
    if (mesh.triangles.empty()) throw MeshError("the file holds no facet with any area; export a solid as a mesh");
    separate_shells(mesh);
    return solids_of(std::move(mesh));
  } catch (const MeshError& error) {
    const std::string line = error.line() > 0 ? fmt::format(":{}", error.line()) : "";
    throw InputError(fmt::format("{}{}: {}", file_name, line, error.what()));
  }
}

}  // namespace meniscus
