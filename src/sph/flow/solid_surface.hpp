#pragma once

#include <vector>

#include "meniscus/parallel/columns.hpp"
#include "meniscus/sph/boundary_layer.hpp"

namespace meniscus::sph {

/// How a point lies to a solid's surface, in spacings.
struct Standoff {
  float distance;  ///< negative inside
  Float3 normal;   ///< out of the solid
};

/// A body's shape in its own frame, or the ground in the tank's, in spacings. Only the host can ask it anything.
class SolidSurface {
 public:
  virtual ~SolidSurface() = default;

  virtual Extent extent() const = 0;
  /// The signed distance, or `reach` if that is less.
  virtual double distance(const Double3& point, double reach) const = 0;
  virtual Standoff nearest(const Double3& point) const = 0;
  /// For many points, in threads.
  virtual std::vector<Standoff> nearest(const std::vector<Double3>& points) const = 0;
  /// The ground's covers these columns, and a body's is whole.
  virtual BoundaryLayer layer(const Rectangle& columns) const = 0;
};

}  // namespace meniscus::sph
