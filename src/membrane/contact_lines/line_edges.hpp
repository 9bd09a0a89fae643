#pragma once

#include <functional>
#include <vector>

#include "membrane/system/freedoms.hpp"

namespace meniscus::membrane {

/// An edge between a free triangle and a wet one.
struct LineEdge {
  std::array<int, 2> ends;  ///< in the order of the free one
  int free_triangle;
  SolidId solid;
};

std::vector<LineEdge> find_line_edges(const Mesh& mesh, const std::function<bool(int)>& is_on_line);

/// Half an edge of a contact line, at an owned vertex.
struct HalfEdge {
  int vertex;
  SolidId solid;
  double length;
  Vec3 outward;  ///< unit, along the solid and out of the liquid
  double angle;  ///< of its free triangle, through the liquid; a little under 0 or over pi if that dips into the solid
  bool has_dry_tip;
};

std::vector<HalfEdge> find_half_edges(const Surface& surface, const std::vector<Freedom>& freedoms,
                                      const Solids& solids);

}  // namespace meniscus::membrane
