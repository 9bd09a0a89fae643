#pragma once

#include <vector>

#include "membrane/scene.hpp"

namespace meniscus::membrane {

/// A connected body of air.
struct AirRegion {
  double volume = 0.0;  ///< to within the spacing of the plumb lines
  int sides = 0;        ///< a bit for each side of the tank that it touches

  bool touches(SolidId side) const { return (sides & (1 << side.number())) != 0; }
};

/// The regions that some sheet of the free surface faces.
struct AirRegions {
  std::vector<AirRegion> all;
  std::vector<int> of_sheet;  ///< one that faces too little air to be seen has an empty region of its own
};

/// Floods the air from each of so many sheets, which the vertices name. It passes through any opening that is over half
/// a cell wide. The result is the same on every rank. Collective.
AirRegions find_air_regions(const Scene& scene, int sheets, const Case& setup);

}  // namespace meniscus::membrane
