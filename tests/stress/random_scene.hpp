#pragma once

#include <string>

namespace meniscus {

/// A small, violent membrane case that depends on its seed alone.
struct RandomScene {
  std::string kind;
  std::string yaml;
  double weber;   ///< rho U^2 R / sigma, from 1 to 200
  double radius;  ///< R, of the drop or the body that moves
};

RandomScene random_scene(int seed);

}  // namespace meniscus
