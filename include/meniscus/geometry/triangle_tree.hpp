#pragma once

#include <memory>
#include <optional>

#include "meniscus/geometry/triangle_mesh.hpp"

namespace meniscus {

/// Finds the triangle of a mesh that is nearest to a point. Each branch has four boxes and each leaf four triangles,
/// which are measured at once.
class TriangleTree {
 public:
  explicit TriangleTree(const TriangleMesh& mesh);

  const Bounds& bounds() const { return bounds_; }
  /// Its index, unless none is within `reach`.
  std::optional<int> nearest(const Vec3& point, double reach) const;

 private:
  class Parts;

  Bounds bounds_;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace meniscus
