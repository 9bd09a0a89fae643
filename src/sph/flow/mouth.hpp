#pragma once

#include <cmath>

#include "solid_surface.hpp"

namespace meniscus::sph {

/// A nozzle's disc where its carrier has taken it. Lengths are in spacings.
struct Mouth {
  Double3 centre;
  Double3 axis;
  Double3 across;
  double radius;
  int carrier;  ///< a solid's number

  /// Of a point, along the axis and away from it.
  PORTABLE double height_of(const Double3& position) const { return (position - centre).dot(axis); }
  PORTABLE double distance_from_axis(const Double3& position) const { return (position - centre).cross(axis).norm(); }
  /// The point of the disc with these coordinates.
  Double3 at(double first, double second) const { return centre + first * across + second * axis.cross(across); }

  /// A nozzle that stands free is the end of a short plug, which keeps the liquid behind it out of the kernel's reach.
  PORTABLE Standoff nearest_on_plug(const Double3& position) const {
    constexpr double half_length = 0.75;
    const double along = height_of(position) + half_length;
    const Double3 endwise = along < 0.0 ? -axis : axis;
    const Double3 sideways = (position - centre - height_of(position) * axis).normalized();
    const double past_end = std::fabs(along) - half_length;
    const double past_side = distance_from_axis(position) - radius;
    if (past_end > 0.0 && past_side > 0.0) {
      const Double3 offset = past_end * endwise + past_side * sideways;
      return {static_cast<float>(offset.norm()), offset.normalized().narrow()};
    }
    if (past_side > past_end && sideways.dot(sideways) > 0.0) return {static_cast<float>(past_side), sideways.narrow()};
    return {static_cast<float>(past_end), endwise.narrow()};
  }
};

}  // namespace meniscus::sph
