#pragma once

#include <functional>

#include "meniscus/parallel/partition.hpp"
#include "meniscus/surface/mesh.hpp"

namespace meniscus {

/// Two signed distances at a point, negative inside. Either may fall short of the true distance.
struct Levels {
  double liquid;
  double solid;
  SolidId nearest_solid;
};

/// This rank's part of a closed mesh around the liquid less the solids, within the tank. The triangles are rough: they
/// come from tetrahedra on the partition's lattice with each cell cut `divisions` times along each axis.
Mesh contour(const Partition& partition, int divisions, const std::function<Levels(const Vec3&)>& levels);

}  // namespace meniscus
