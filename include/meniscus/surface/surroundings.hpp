#pragma once

#include "meniscus/geometry/shape.hpp"
#include "meniscus/surface/mesh.hpp"

namespace meniscus {

/// In radians. A line stays put at any angle between the two.
struct ContactAngles {
  double advancing;
  double receding;

  double mean_cosine() const { return 0.5 * (std::cos(advancing) + std::cos(receding)); }
  /// A solid of 180 degrees is never wetted. It only pushes, as over a film of air.
  bool repels() const { return receding > pi - 1e-9; }
};

/// What remeshing needs to know of the solids.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  virtual Nearest nearest(SolidId solid, const Vec3& point) const = 0;
  /// Puts a vertex on the solids of `contact` and out of the others, and sets its `touching` and `edge_length`.
  virtual void place(Vertex& vertex, const Contact& contact) const = 0;
  virtual ContactAngles contact_angles(SolidId solid) const = 0;
};

}  // namespace meniscus
