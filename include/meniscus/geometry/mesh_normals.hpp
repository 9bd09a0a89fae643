#pragma once

#include <vector>

#include "meniscus/geometry/mesh_distance.hpp"

namespace meniscus {

/// The normal and curvature of the smooth surface for which a mesh stands. Edges that bend by over 30 degrees stay
/// creases, and growing the mesh by `offset` turns the convex ones into fillets of that radius.
class MeshNormals {
 public:
  struct Sample {
    Vec3 normal = Vec3::Zero();
    Mat3 curvature = Mat3::Zero();
  };

  /// `mesh` must outlive this.
  MeshNormals(const MeshDistance& mesh, double offset);

  Sample at(const MeshFoot& foot) const;

 private:
  bool is_crease(int half_edge) const;
  void group_corners();
  void average_normals();
  void average_curvatures();
  Mat3 face_curvature(int triangle) const;

  Sample on_face(int triangle, const Vec3& weights) const;
  Sample on_crease(const MeshFoot& foot) const;
  Sample on_creased_vertex(const MeshFoot& foot) const;
  bool meets_crease(int half_edge) const;

  const Sample& at_corner(int half_edge) const { return wedges_[wedge_of_corner_[half_edge]]; }

  const MeshDistance& mesh_;
  double offset_;
  std::vector<int> wedge_of_corner_;  ///< a wedge is the corners around a vertex from one crease to the next
  std::vector<Sample> wedges_;
};

}  // namespace meniscus
