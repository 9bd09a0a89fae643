#pragma once

#include <array>
#include <vector>

#include "meniscus/core/vec.hpp"

namespace meniscus {

/// A plain mesh, held whole. Corners run anticlockwise seen from outside.
struct TriangleMesh {
  std::vector<Vec3> points;
  std::vector<Index3> triangles;

  std::array<Vec3, 3> corners(const Index3& triangle) const {
    return {points[triangle[0]], points[triangle[1]], points[triangle[2]]};
  }
  /// The triangle's normal times its area.
  Vec3 area_vector(const Index3& triangle) const {
    return 0.5 * (points[triangle[1]] - points[triangle[0]]).cross(points[triangle[2]] - points[triangle[0]]);
  }
};

template <class Points>
Bounds bounds_of(const Points& points) {
  Bounds bounds;
  for (const Vec3& point : points) bounds.extend(point);
  return bounds;
}

inline Bounds grown(const Bounds& bounds, double margin) {
  return {bounds.min() - Vec3::Constant(margin), bounds.max() + Vec3::Constant(margin)};
}

/// The box around each triangle.
std::vector<Bounds> triangle_bounds(const TriangleMesh& mesh);

// Half-edge 3 t + i runs from corner i of triangle t to its next corner, and also names the corner at which it starts.

constexpr int next_half_edge(int h) { return h % 3 == 2 ? h - 2 : h + 1; }
constexpr int previous_half_edge(int h) { return h % 3 == 0 ? h + 2 : h - 1; }
inline int start_vertex(const TriangleMesh& mesh, int h) { return mesh.triangles[h / 3][h % 3]; }
inline int end_vertex(const TriangleMesh& mesh, int h) { return start_vertex(mesh, next_half_edge(h)); }

inline constexpr int open_edge = -1;     ///< no other triangle has this edge
inline constexpr int crowded_edge = -2;  ///< two or more others have it

/// For each half-edge, the other one between the same two vertices, or `open_edge`, or `crowded_edge`.
std::vector<int> twin_half_edges(const TriangleMesh& mesh);

}  // namespace meniscus
