#pragma once

#include <optional>
#include <vector>

#include "membrane/energy/term.hpp"

namespace meniscus::membrane {

/// In target edge lengths, as are all moves in settling. The forces hold for no longer one.
inline constexpr double longest_move = 0.4;

/// A move down the energy at fixed volumes, or at a reservoir's pressure.
struct Descent {
  std::vector<Vec6> motions;         ///< of the bodies
  std::vector<Vec3> moves;           ///< of the owned vertices, beyond those
  std::vector<double> compressions;  ///< the change of each pocket's pressure
  double longest = 0.0;
  double leeway = 0.0;  ///< J: a bound on the work along it of the forces that are not gradients of E
};

/// By piece: the pressure beyond the hydrostatic that a reservoir holds it at, if one does. Throws RunError if two
/// disagree. Collective.
std::vector<std::optional<double>> reservoir_pressures(const Configuration& at);

/// By one damped iteration of Newton's method. The vertices hold their last move as their mean velocity.
/// `pressures` are the pieces' from the last, and become this one's.
/// Collective.
Descent find_descent(const Configuration& at, std::vector<double>& pressures);

}  // namespace meniscus::membrane
