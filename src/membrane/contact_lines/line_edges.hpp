#pragma once

#include <vector>

#include "membrane/system/freedoms.hpp"

namespace meniscus::membrane {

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
