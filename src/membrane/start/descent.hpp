#pragma once

#include <vector>

#include "membrane/energy/term.hpp"

namespace meniscus::membrane {

/// In target edge lengths, as are all moves in settling. The forces hold for no longer one.
inline constexpr double longest_move = 0.4;

/// A move down the energy at fixed volumes.
struct Descent {
  std::vector<Vec6> motions;  ///< of the bodies
  std::vector<Vec3> moves;    ///< of the owned vertices, beyond those
  double longest = 0.0;
  double leeway = 0.0;  ///< J: a bound on the work along it of the forces that are not gradients of E
};

/// By one damped iteration of Newton's method. The vertices hold their last move as their mean velocity.
/// `pressures` are the pieces' from the last, and become this one's.
/// Collective.
Descent find_descent(const Configuration& at, std::vector<double>& pressures);

}  // namespace meniscus::membrane
