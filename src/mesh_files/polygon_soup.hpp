#pragma once

#include <string_view>
#include <vector>

#include "meniscus/geometry/triangle_mesh.hpp"

namespace meniscus {

/// The faces of a mesh file as they stand in it. Every function here throws a MeshError for a fault.
struct PolygonSoup {
  std::vector<Vec3> points;
  std::vector<int> corners;       ///< indices of points, one polygon after another
  std::vector<int> polygon_ends;  ///< where in `corners` each polygon stops

  void end_polygon() { polygon_ends.push_back(static_cast<int>(corners.size())); }
};

PolygonSoup parse_stl(std::string_view bytes);
PolygonSoup parse_obj(std::string_view bytes);
PolygonSoup parse_ply(std::string_view bytes);

/// Cuts each polygon, convex or not, into triangles between its own corners.
TriangleMesh triangulated(PolygonSoup soup);

}  // namespace meniscus
