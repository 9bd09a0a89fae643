#pragma once

#include "meniscus/geometry/shape.hpp"
#include "meniscus/surface/mesh.hpp"

namespace meniscus {

/// What remeshing needs to know of the solids.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  virtual Nearest nearest(SolidId solid, const Vec3& point) const = 0;
  /// Puts a vertex on the solids of `contact` and out of the others, and sets its `touching` and `edge_length`.
  virtual void place(Vertex& vertex, const Contact& contact) const = 0;
};

}  // namespace meniscus
