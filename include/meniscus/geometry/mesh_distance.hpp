#pragma once

#include <optional>
#include <vector>

#include "meniscus/geometry/offset_surface.hpp"
#include "meniscus/geometry/triangle_mesh.hpp"
#include "meniscus/geometry/triangle_tree.hpp"

namespace meniscus {

/// The weights of the corners a, b, c at the place on a triangle with unit normal n that is nearest to p.
/// A weight is exactly 0 on the opposite edge.
Vec3 nearest_weights(const std::array<Vec3, 3>& corners, const Vec3& n, const Vec3& p);

/// The place on a mesh that is nearest to some point.
struct MeshFoot : Foot {
  enum class On { face, edge, vertex };

  On on = On::face;
  int half_edge = 0;            ///< of the face, along the edge, or leaving the vertex
  Vec3 weights = Vec3::Zero();  ///< of the corners of that half-edge's triangle
};

/// Signed distances from a closed mesh that faces outward.
/// The sign is that of the angle-weighted pseudo-normal (Baerentzen and Aanaes 2005).
class MeshDistance {
 public:
  explicit MeshDistance(TriangleMesh mesh);

  /// Empty if no triangle is within `reach`.
  std::optional<MeshFoot> foot_within(const Vec3& point, double reach) const;

  const TriangleMesh& mesh() const { return mesh_; }
  const Bounds& bounds() const { return tree_.bounds(); }
  int twin(int half_edge) const { return twins_[half_edge]; }
  /// The next half-edge that leaves the same vertex.
  int next_around_vertex(int half_edge) const { return twins_[previous_half_edge(half_edge)]; }
  const Vec3& face_normal(int half_edge) const { return face_normals_[half_edge / 3]; }
  Vec3 edge_vector(int half_edge) const {
    return mesh_.points[end_vertex(mesh_, half_edge)] - mesh_.points[start_vertex(mesh_, half_edge)];
  }
  /// The angle of a triangle at the start of a half-edge.
  double corner_angle(int half_edge) const;

 private:
  MeshFoot foot_on_triangle(int triangle, const Vec3& point) const;
  Vec3 pseudo_normal(const MeshFoot& foot) const;

  TriangleMesh mesh_;
  TriangleTree tree_;
  std::vector<int> twins_;
  std::vector<Vec3> face_normals_;
  std::vector<Vec3> vertex_normals_;
};

}  // namespace meniscus
