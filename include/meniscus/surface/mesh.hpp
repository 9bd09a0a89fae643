#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "meniscus/core/id.hpp"
#include "meniscus/core/short_list.hpp"
#include "meniscus/core/solid_id.hpp"

namespace meniscus {

// The liquid's whole boundary is one closed mesh that faces outward. A triangle is free, or wet: it lies on a solid.

inline constexpr int no_sheet = -1;

struct Vertex {
  Id id = 0;
  Vec3 position = Vec3::Zero();
  Vec3 mean_velocity = Vec3::Zero();     ///< m/s: the mean velocity over the last step, which predicts the next
  Vec3 velocity = Vec3::Zero();          ///< at the end of the last step
  Vec3 earlier_velocity = Vec3::Zero();  ///< at its start
  double edge_length = 0.0;              ///< the length that edges should have here
  double coverage = 0.0;                 ///< of surfactant
  float surface_pressure = 0.0F;         ///< N/m by which that lowers the tension in the present step
  int piece = 0;                         ///< of liquid
  int sheet = no_sheet;                  ///< a connected part of the free surface
  SolidId touching = no_solid;           ///< a solid that it has run into, and does not yet wet
  bool inspected = false;                ///< by an earlier pass of the remeshing that is under way
  float travel = 1.0F;                   ///< in edges, since the remeshing last looked at it
};

struct Triangle {
  Index3 corners;  ///< anticlockwise seen from outside the liquid
  SolidId solid = no_solid;
  double soap = 0.0;   ///< m^2: the integral of the coverage, which a move or an edit leaves as it was
  double swept = 0.0;  ///< m^3 of liquid that edits have added about here

  bool is_free() const { return solid == no_solid; }
  bool has(int vertex) const { return corners[0] == vertex || corners[1] == vertex || corners[2] == vertex; }
  bool has_any(const std::vector<char>& flags) const {
    return (flags[corners[0]] | flags[corners[1]] | flags[corners[2]]) != 0;
  }
  /// The corners, starting with `vertex`.
  Index3 from(int vertex) const {
    if (corners[0] == vertex) return corners;
    if (corners[1] == vertex) return {corners[1], corners[2], corners[0]};
    return {corners[2], corners[0], corners[1]};
  }
};

/// The surfaces that a vertex lies on: those of its triangles.
struct Contact {
  bool free = false;
  ShortList<SolidId, 3> solids;

  void add(SolidId solid) {
    if (solid == no_solid) {
      free = true;
    } else if (!solids.contains(solid) && !solids.full()) {
      solids.push_back(solid);
    }
  }
  int surfaces() const { return solids.size() + (free ? 1 : 0); }
  bool is_dry() const { return solids.empty(); }
  bool on_contact_line() const { return free && !solids.empty(); }
  bool includes(const Contact& other) const {
    return (free || !other.free) &&
           std::all_of(other.solids.begin(), other.solids.end(), [&](SolidId solid) { return solids.contains(solid); });
  }
  /// The index of the body that it lies on, or -1.
  int body() const {
    for (const SolidId solid : solids) {
      if (solid.is_body()) return solid.body();
    }
    return -1;
  }
};

using Corners = std::array<Vec3, 3>;

/// The normal times the area.
[[gnu::always_inline]] inline Vec3 area_vector(const Corners& corners) {
  return 0.5 * (corners[1] - corners[0]).cross(corners[2] - corners[0]);
}
/// The derivatives of the area by the three corners.
inline Corners area_gradients(const Corners& x) {
  const Vec3 half_normal = 0.5 * area_vector(x).normalized();
  return {half_normal.cross(x[2] - x[1]), half_normal.cross(x[0] - x[2]), half_normal.cross(x[1] - x[0])};
}
inline Vec3 centroid(const Corners& corners) { return (corners[0] + corners[1] + corners[2]) / 3.0; }
/// The signed volume of the tetrahedron on a triangle with its tip at `apex`.
inline double cone_volume(const Corners& corners, const Vec3& apex) {
  return area_vector(corners).dot(corners[0] - apex) / 3.0;
}

/// Where an upward line meets a triangle.
struct Piercing {
  double z;
  int sign;  ///< 1 if it leaves the liquid there, -1 if it enters
};

/// For the vertical line through `point`. It misses a triangle whose edge it only grazes.
inline std::optional<Piercing> pierce(const Corners& corners, const Vec3& point) {
  Vec3 weights;
  for (int i = 0; i < 3; ++i) {
    const Vec3 a = corners[(i + 1) % 3] - point;
    const Vec3 b = corners[(i + 2) % 3] - point;
    weights[i] = a.x() * b.y() - a.y() * b.x();
  }
  if (weights.minCoeff() <= 0.0 && weights.maxCoeff() >= 0.0) return std::nullopt;
  const Vec3 heights(corners[0].z(), corners[1].z(), corners[2].z());
  return Piercing{weights.dot(heights) / weights.sum(), weights.sum() > 0.0 ? 1 : -1};
}

/// Some of the surface's triangles, and their vertices.
struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;

  Corners positions(const Index3& corners) const {
    return {vertices[corners[0]].position, vertices[corners[1]].position, vertices[corners[2]].position};
  }
  Corners positions(const Triangle& triangle) const { return positions(triangle.corners); }
  /// Of a number at a triangle's corners.
  template <class Number>
  double mean(const Triangle& triangle, Number Vertex::*field) const {
    double sum = 0.0;
    for (const int v : triangle.corners) sum += vertices[v].*field;
    return sum / 3.0;
  }

  /// Right for each vertex whose triangles are all here.
  std::vector<Contact> contacts() const;
  /// The chosen triangles, with only the vertices that they use.
  Mesh part(std::span<const int> chosen) const;
  void append(const Mesh& other);
  /// Merges vertices of the same id, and puts everything in an order that depends on the ids alone. A vertex counts as
  /// `inspected` if all its copies were.
  void make_canonical();
};

/// What the vertical line through a point meets.
struct Sounding {
  double top = -HUGE_VAL;  ///< the liquid's
  int winding = 0;         ///< 1 if the point is in the liquid
};
Sounding sound(const Mesh& mesh, const Vec3& point);

/// For each vertex, a third of the area vectors of its free triangles.
std::vector<Vec3> free_areas(const Mesh& mesh);

}  // namespace meniscus
