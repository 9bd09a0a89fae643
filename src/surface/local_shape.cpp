#include "local_shape.hpp"

#include <algorithm>

namespace meniscus {

Vec3 vertex_normal(const Editor& editor, int v, SolidId solid) {
  Vec3 sum = Vec3::Zero();
  for (const int t : editor.fan(v)) {
    if (editor.triangle(t).solid == solid) sum += area_vector(editor.mesh().positions(editor.triangle(t)));
  }
  return sum.normalized();
}

Vec3 across_seam(const Editor& editor, const Surroundings& surroundings, int v, SolidId solid) {
  Vec3 chord = Vec3::Zero();
  for (const int t : editor.fan(v)) {
    const Index3 corners = editor.triangle(t).from(v);
    if (editor.triangle(t).solid == solid) chord += editor.position(corners[1]) - editor.position(corners[2]);
  }
  return surroundings.nearest(solid, editor.position(v)).normal.cross(chord).normalized();
}

double soundness(const Corners& corners, const Vec3& direction) {
  const Vec3 area = area_vector(corners);
  const double sides = (corners[1] - corners[0]).squaredNorm() + (corners[2] - corners[1]).squaredNorm() +
                       (corners[0] - corners[2]).squaredNorm();
  return sides > 0.0 ? area.dot(direction) / (area.norm() + 0.005 * sides) : 0.0;
}

Vec3 into_solid(const Surroundings& surroundings, SolidId solid, const Corners& corners) {
  return -surroundings.nearest(solid, centroid(corners)).normal;
}

double soundness_if_moved(const Editor& editor, const Surroundings& surroundings, int v, const Vec3& place,
                          int except) {
  const Vec3 free_normal = vertex_normal(editor, v, no_solid);
  double least = 1.0;
  for (const int t : editor.fan(v)) {
    const Triangle& triangle = editor.triangle(t);
    if (triangle.has(except)) continue;
    Corners corners = editor.mesh().positions(triangle.from(v));
    corners[0] = place;
    const Vec3 direction = triangle.is_free() ? free_normal : into_solid(surroundings, triangle.solid, corners);
    least = std::min(least, soundness(corners, direction));
  }
  return least;
}

Vertex mean_vertex(const Vertex& a, const Vertex& b) {
  Vertex mean = a;
  mean.position = 0.5 * (a.position + b.position);
  for_each_interpolated([&](auto field) { mean.*field = 0.5 * (a.*field + b.*field); });
  return mean;
}

// The shift is s (b - a) + t (c - a) in the triangle that it points into.
Vertex shifted_vertex(const Editor& editor, int v, const Vec3& shift) {
  const Vertex& here = editor.vertex(v);
  Vertex moved = here;
  moved.position += shift;
  for (const int t : editor.fan(v)) {
    const Index3 corners = editor.triangle(t).from(v);
    const Corners x = editor.mesh().positions(corners);
    const Vec3 normal = 2.0 * area_vector(x);
    const double along_b = shift.cross(x[2] - x[0]).dot(normal) / normal.squaredNorm();
    const double along_c = (x[1] - x[0]).cross(shift).dot(normal) / normal.squaredNorm();
    if (!(along_b >= 0.0 && along_c >= 0.0 && along_b + along_c <= 1.0)) continue;
    for_each_interpolated([&](auto field) {
      moved.*field += along_b * (editor.vertex(corners[1]).*field - here.*field) +
                      along_c * (editor.vertex(corners[2]).*field - here.*field);
    });
    break;
  }
  return moved;
}

}  // namespace meniscus
